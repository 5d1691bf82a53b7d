import { readMaths, type WrittenMaths } from '../maths/read/statements';
import type { Place } from '../trace/finding';
import type { Reasoning } from '../trace/trace';
import { claimsOf, linksOf, type Claim, type Link } from './links';

/** A trace under examination, with the readings that several checks share. */
export interface Subject extends Reasoning {
  readonly problemMaths: WrittenMaths;
  /** One for each step. */
  readonly maths: readonly WrittenMaths[];
  readonly answerMaths: WrittenMaths;
  /** The statements of the steps, in order. */
  readonly claims: readonly Claim[];
  readonly links: readonly Link[];
}

export function subjectOf({ context, problem, steps, answer }: Reasoning): Subject {
  const maths = steps.map((step) => readMaths(step.text));
  const claims = claimsOf(steps, maths);
  return {
    context,
    problem,
    steps,
    answer,
    problemMaths: readMaths(problem?.text ?? ''),
    maths,
    answerMaths: readMaths(answer?.text ?? ''),
    claims,
    links: linksOf(claims),
  };
}

export function textOf(reasoning: Reasoning, place: Place): string {
  return (place === 'answer' ? reasoning.answer : reasoning.steps[place])?.text ?? '';
}

/** Works a reading out once for each subject, however many checks ask for it. */
export function shared<T>(read: (subject: Subject) => T): (subject: Subject) => T {
  const readings = new WeakMap<Subject, T>();
  return (subject) => {
    if (!readings.has(subject)) readings.set(subject, read(subject));
    return readings.get(subject) as T;
  };
}
