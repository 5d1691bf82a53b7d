import { readMaths, type WrittenMaths } from '../../maths/read/statements';
import type { Memo } from '../../text/memo';
import type { Passage } from '../../text/passage';
import { valuesToRecheck, withoutRecheckNotes } from '../../text/recheck-note';
import { withBlankCall } from '../../trace/calls';
import type { Place } from '../../trace/finding';
import type { Checkable, Reasoning } from '../../trace/trace';
import { withoutOutdatedProblem } from '../../trace/turns';
import { claimsOf, type Claim } from './claims';
import { linksOf, type Link } from './links';

/** A trace under examination, with what several checks read from it. The step of a call has no text here. */
export interface Subject extends Checkable {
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
  readonly sharedResults: Map<unknown, unknown>;
  /** What is known from earlier versions of the trace. */
  readonly memo: Memo;
}

/** A problem such as "Let a * b = 2a - b" takes the sign for itself, so it is read as unknown notation. */
const definesStar =
  /\b[a-zA-Z] ?(?:\*|\\ast) ?[a-zA-Z]\$? ?(?:=|as\b|to be|denote)|\b(?:operation|operator)\W{1,4}(?:\*|ast\b)/;

export function subjectOf(checked: Checkable, memo: Memo): Subject {
  const reasoning = withoutOutdatedProblem(checked);
  const problem = reasoning.problem && { ...reasoning.problem, text: memo.copyOf(reasoning.problem.text) };
  const answer = reasoning.answer && { ...reasoning.answer, text: memo.copyOf(reasoning.answer.text) };
  const recheckNotes: Subject['recheckNotes'][number][] = [];
  const steps = reasoning.steps.map(withBlankCall).map((written, step) => {
    const text = memo.copyOf(written.text);
    const values = valuesToRecheck(text);
    if (values.length > 0) recheckNotes.push({ step, values });
    return { ...written, text: values.length > 0 ? memo.copyOf(withoutRecheckNotes(text)) : text };
  });
  const mathsOf = mathsReader(problem, memo);
  const problemMaths = mathsOf(problem);
  const maths = steps.map(mathsOf);
  const claims = claimsOf(steps, maths, memo);
  return {
    events: reasoning.events,
    tools: reasoning.tools,
    ending: reasoning.ending,
    expectedCalls: reasoning.expectedCalls,
    alternativeCalls: reasoning.alternativeCalls,
    toolSettings: reasoning.toolSettings,
    isCutOff: reasoning.isCutOff,
    problem,
    steps,
    answer,
    problemMaths,
    maths,
    answerMaths: mathsOf(answer),
    claims,
    links: linksOf(claims),
    recheckNotes,
    sharedResults: new Map(),
    memo,
  };
}

export function textOf(reasoning: Reasoning, place: Place): string {
  return (place === 'answer' ? reasoning.answer : reasoning.steps[place])?.text ?? '';
}

/** Works something out once for each subject, however many checks ask for it. */
export function shared<T>(compute: (subject: Subject) => T): (subject: Subject) => T {
  return (subject) => {
    const { sharedResults } = subject;
    if (!sharedResults.has(compute)) sharedResults.set(compute, compute(subject));
    return sharedResults.get(compute) as T;
  };
}

/** A cheap test that every text passes which a rule could have something to say about. */
export type Cue = Pick<RegExp, 'test'>;

/** The steps that pass a cue, in order. A rule looks only at these, and an unchanged step is not tested again. */
export function stepsWith(cue: Cue): (subject: Subject) => readonly number[] {
  const passes = (text: string): boolean => cue.test(text);
  return shared(({ steps, memo }) => {
    const passing: number[] = [];
    steps.forEach(({ text }, step) => memo.read(passes, text) && passing.push(step));
    return passing;
  });
}

/** Whether the problem or any step passes a cue. */
export function speaksOf(cue: Cue): (subject: Subject) => boolean {
  const stepsOf = stepsWith(cue);
  return shared((subject) => cue.test(subject.problem?.text ?? '') || stepsOf(subject).length > 0);
}

/** Two places never share their maths, even if their texts are equal, since its parts serve as keys. */
function mathsReader(problem: Passage | null, memo: Memo): (passage: Passage | null) => WrittenMaths {
  const read = definesStar.test(problem?.text ?? '') ? readWithoutStar : readMaths;
  const given = new Set<WrittenMaths>();
  return (passage) => {
    const text = passage?.text ?? '';
    const maths = memo.read(read, text);
    if (given.has(maths)) return read(text);
    given.add(maths);
    return maths;
  };
}

function readWithoutStar(text: string): WrittenMaths {
  return readMaths(text.replace(/\*|(?<=\\)a(?=st\b)/g, 'Ω'));
}
