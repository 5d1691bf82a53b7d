import type { Reasoning } from '../../../core/trace/trace';
import type { Signs } from './signs';
import { count, ratio, type Row } from './table';

/** The kinds of trace whose steps the model can score. Each has its own calibration. */
export const DOMAINS = ['maths', 'science', 'thinking'] as const;

export type Domain = (typeof DOMAINS)[number];

/** What the model can say about a trace. Without a domain it says nothing. */
export type Scope =
  | { readonly domain: Domain; readonly noTraceScore?: string }
  | { readonly domain: null; readonly noTraceScore: string };

export interface Problem {
  readonly subject: Row;
  readonly signs: Signs;
  /** In digits or in words. */
  readonly numbers: readonly unknown[];
  readonly asks: boolean;
}

export const NO_STEP_SCORES = {
  agent: "The built-in scorer can't judge tool calls or an agent's run.",
  code: "The built-in scorer can't judge code.",
  prose: 'The built-in scorer judges only maths and worked calculations.',
};
const NO_TRACE_SCORE = {
  tools: "The built-in scorer can't judge an answer that rests on tools.",
  field: "The built-in scorer can't tell right answers from wrong in science or finance.",
  puzzle: "The built-in scorer can't tell right thinking from wrong outside maths.",
  language: "The built-in scorer can't tell right thinking from wrong outside English.",
};

const MATHS_TOPICS = ['geometry', 'counting', 'numbers', 'algebra', 'quantity'];
/** Word problems use one or two of a field's words ("cell", "charge", "income"), so it takes several. */
const FIELD_WORDS = 3;
/** A long trace comes upon one more by chance in about this many words and symbols. */
const STRAY_FIELD_WORD = 2000;
/** Shares of the words and symbols. */
const MANY_OPERATIONS = 0.05;
const SOME_OPERATIONS = 0.02;
const FEW_OPERATIONS = 0.008;
const MANY_NUMBERS = 0.05;
const SOME_NOTATION = 0.025;
const SHORT_PROBLEM = 150;
/** So many operations are no accident of punctuation. */
const WORKING = 3;
const CODE_LINES = 3;
const CODE_SHARE = 0.08;
const OPENS_AS_THOUGHT = /^\W{0,9}(?:okay|ok|alright|all right|hmm+|so|well)\b/i;
const MANY_MUSINGS = 10;
/** Of the words, the share that are the commonest English ones. A short text may lack them by chance. */
const ENGLISH_SHARE = 0.04;
const TELLING_WORDS = 12;

/** Steps and traces get scores only on the kinds of trace where these beat a blind guess. */
export function scopeOf(reasoning: Reasoning, problem: Problem, work: Signs): Scope {
  const isScience = isAbout('scienceWords', problem, work);
  const usesTools = hasToolUse(reasoning);
  if (usesTools && !solvesMaths(problem, work)) return outside('agent');
  if (isCode(problem.signs, work)) return outside('code');
  if (!calculates(problem, work) && (isScience || !posesMaths(problem, work))) return outside('prose');
  const domain = thinks(reasoning, work) ? 'thinking' : isScience ? 'science' : 'maths';
  const stepsOnly = (reason: keyof typeof NO_TRACE_SCORE): Scope => ({
    domain,
    noTraceScore: NO_TRACE_SCORE[reason],
  });
  if (isScience || isAbout('financeWords', problem, work)) return stepsOnly('field');
  if (domain !== 'thinking') return usesTools ? stepsOnly('tools') : { domain };
  if (isForeign(problem.signs) || isForeign(work)) return stepsOnly('language');
  const isDense = ratio(work.operations, work.size) >= MANY_OPERATIONS;
  return isDense || (calculates(problem, work) && posesMaths(problem, work))
    ? { domain }
    : stepsOnly('puzzle');
}

/** The scope of a run whose task is no problem of maths, which is known without reading its steps. Null for any other. */
export function scopeByTask(reasoning: Reasoning, problem: Problem): Scope | null {
  return hasToolUse(reasoning) && topicsAsked(problem) === 0 ? outside('agent') : null;
}

function hasToolUse({ events }: Reasoning): boolean {
  return events.some(({ kind }) => kind === 'tool-call' || kind === 'tool-result');
}

function topicsAsked({ subject, asks }: Problem): number {
  return asks ? count(MATHS_TOPICS, (topic) => topic in subject) : 0;
}

function outside(kind: keyof typeof NO_STEP_SCORES): Scope {
  return { domain: null, noTraceScore: NO_STEP_SCORES[kind] };
}

function isAbout(field: 'scienceWords' | 'financeWords', { signs: problem }: Problem, work: Signs): boolean {
  return (
    new Set([...problem[field], ...work[field]]).size >=
    FIELD_WORDS + Math.floor(work.size / STRAY_FIELD_WORD)
  );
}

/** Thinking is often stored without its markers. But a plain solution that flounders also says "wait" a few times. */
function thinks({ steps }: Reasoning, { musings }: Signs): boolean {
  if (steps.some(({ channel }) => channel === 'thinking')) return true;
  return musings >= (OPENS_AS_THOUGHT.test(steps[0]?.text ?? '') ? 1 : MANY_MUSINGS);
}

function isForeign({ words, englishWords }: Signs): boolean {
  return words >= TELLING_WORDS && englishWords < ENGLISH_SHARE * words;
}

/** Tools that serve a problem of maths, as an interpreter does, leave it maths. */
function solvesMaths(problem: Problem, work: Signs): boolean {
  return (
    ratio(work.operations, work.size) >= FEW_OPERATIONS &&
    work.operations >= WORKING &&
    posesMaths(problem, work)
  );
}

/** A few lines of code in a long solution leave it maths. */
function isCode(problem: Signs, { fences, codeLines, lines }: Signs): boolean {
  return problem.codeLines > 1 || (fences > 0 && codeLines >= Math.max(CODE_LINES, CODE_SHARE * lines));
}

/** It holds in any language. Numbers alone are as likely a recipe or a timetable, unless a result was asked for. */
function calculates({ signs: problem, asks }: Problem, { operations, numbers, size }: Signs): boolean {
  const hasGivens = problem.size === 0 || problem.numbers + problem.operations > 0;
  if (ratio(operations, size) >= (hasGivens ? SOME_OPERATIONS : MANY_OPERATIONS)) return true;
  const mayAsk = asks || problem.operations > 0 || isForeign(problem);
  if (!mayAsk || problem.numbers < (operations > 0 ? 1 : 2)) return false;
  return (
    ratio(numbers, size) >= MANY_NUMBERS ||
    (operations >= WORKING && ratio(operations, size) >= FEW_OPERATIONS)
  );
}

/** A proof or a count may be argued almost wholly in words. */
function posesMaths(posed: Problem, work: Signs): boolean {
  const [{ signs: problem, numbers }, topics] = [posed, topicsAsked(posed)];
  if (topics === 0) return false;
  const givens = numbers.length + problem.operations;
  const notation = ratio(work.operations + work.numbers, work.size);
  if (problem.size <= SHORT_PROBLEM && givens > 1) return true;
  if (notation === 0) return false;
  if (topics > 1) return notation + ratio(work.variables, work.size) / 2 >= SOME_NOTATION;
  return givens + problem.variables > 0 && notation >= SOME_NOTATION;
}
