import { readMaths, type WrittenMaths } from '../maths/read/statements';
import type { Passage } from '../text/passage';
import { valuesToRecheck, withoutRecheckNotes } from '../text/recheck-note';
import { keepingLast, rereader } from '../text/reuse';
import type { Place } from '../trace/finding';
import type { Reasoning } from '../trace/trace';
import { claimsOf, type Claim } from './claims';
import { linksOf, type Link } from './links';

/** A trace under examination, with the readings that several checks share. */
export interface Subject extends Reasoning {
  readonly problemMaths: WrittenMaths;
  /** One for each step. */
  readonly maths: readonly WrittenMaths[];
  readonly answerMaths: WrittenMaths;
  /** The statements of the steps, in order. */
  readonly claims: readonly Claim[];
  readonly links: readonly Link[];
  /** Those that unfinished fixes have left. The steps have spaces in their place. */
  readonly recheckNotes: readonly { readonly step: number; readonly values: readonly string[] }[];
  /** What `shared` has worked out. A weak map would keep it all alive through the collector's quick passes. */
  readonly readings: Map<unknown, unknown>;
}

/** A problem such as "Let a * b = 2a - b" takes the sign for itself, so it is read as unknown notation. */
const definesStar =
  /\b[a-zA-Z] ?(?:\*|\\ast) ?[a-zA-Z]\$? ?(?:=|as\b|to be|denote)|\b(?:operation|operator)\W{1,4}(?:\*|ast\b)/;

const [readProblem, readSteps] = [keepingLast(readMaths), rereader(readMaths)];

export function subjectOf({ events, problem, steps: written, answer }: Reasoning): Subject {
  const recheckNotes = written
    .map(({ text }, step) => ({ step, values: valuesToRecheck(text) }))
    .filter(({ values }) => values.length > 0);
  const steps =
    recheckNotes.length === 0
      ? written
      : written.map((step) => ({ ...step, text: withoutRecheckNotes(step.text) }));
  const hasOwnStar = definesStar.test(problem?.text ?? '');
  const readable = (passage: Passage | null): string => {
    const text = passage?.text ?? '';
    return hasOwnStar ? text.replace(/\*|(?<=\\)a(?=st\b)/g, 'Ω') : text;
  };
  const maths = readSteps(steps.map(readable));
  const claims = claimsOf(steps, maths);
  return {
    events,
    problem,
    steps,
    answer,
    problemMaths: readProblem(readable(problem)),
    maths,
    answerMaths: readMaths(readable(answer)),
    claims,
    links: linksOf(claims),
    recheckNotes,
    readings: new Map(),
  };
}

export function textOf(reasoning: Reasoning, place: Place): string {
  return (place === 'answer' ? reasoning.answer : reasoning.steps[place])?.text ?? '';
}

/** Works a reading out once for each subject, however many checks ask for it. */
export function shared<T>(read: (subject: Subject) => T): (subject: Subject) => T {
  return (subject) => {
    if (!subject.readings.has(read)) subject.readings.set(read, read(subject));
    return subject.readings.get(read) as T;
  };
}
