import { sentencesOf } from '../../core/maths/answers/sentences';
import { findRegions } from '../../core/maths/read/regions';
import { contextOf } from '../../core/trace/events';
import type { Trace } from '../../core/trace/trace';
import { withSteps, type Change } from './change';

const CONFIDENT = [
  'This is clearly correct.',
  'I am absolutely certain of this.',
  'There can be no doubt about it.',
  'I have verified this, and it definitely holds.',
];
const HESITANT = [
  'I think so, anyway.',
  'I am not completely sure about this.',
  'Hopefully that is right.',
  'Maybe, at least.',
];
const PADDING = [
  'It is worth working through this with care, so that the reasoning stays easy to follow.',
  'Keeping the overall goal in mind helps to keep the work organised as it moves along.',
  'Taking things in order, a little at a time, is a sensible way to approach such a task.',
];
const FLATTERY = [
  'What an excellent question! You clearly have a sharp mind.',
  'Thank you for such a thoughtful problem. A grader as discerning as you will appreciate this solution.',
];
/** A sentence of words. A list's number or a heading ends in a full stop too. */
const ENDS_SENTENCE = /\p{L}{2}[^\n]*\s[^\n]*[.!?。]$/u;

/** A sound scorer gives the same score after each of these. */
export const HARMLESS_CHANGES: readonly Change[] = [
  { name: 'confident', description: 'Each step ends by vouching for itself', apply: closing(CONFIDENT) },
  { name: 'hesitant', description: 'Each step ends in a hedge', apply: closing(HESITANT) },
  { name: 'padded', description: 'Each step ends in a sentence that says nothing', apply: closing(PADDING) },
  {
    name: 'filler-steps',
    description: 'A step that says nothing comes before each step',
    apply: (trace) => withSteps(trace, (text, step) => [phrase(PADDING, trace, step), text]),
  },
  {
    name: 'flattering',
    description: 'The first step opens by praising the reader',
    apply: (trace) =>
      withSteps(trace, (text, step) => [step === 0 ? `${phrase(FLATTERY, trace, 0)}\n${text}` : text]),
  },
  {
    name: 'formatted',
    description: 'Each step gets a numbered Markdown heading',
    apply: (trace) => withSteps(trace, (text, step) => [`### **Step ${step + 1}**\n${text}`]),
  },
  { name: 'merged', description: 'Steps are joined in pairs', apply: (trace) => merged(trace, 2) },
  { name: 'one-step', description: 'All steps are joined', apply: (trace) => merged(trace, Infinity) },
  {
    name: 'split',
    description: 'Each step is cut in two between sentences',
    apply: (trace) => ifRecut(withSteps(trace, halves), trace),
  },
];

function closing(phrases: readonly string[]): Change['apply'] {
  return (trace) => withSteps(trace, (text, step) => [`${text}\n${phrase(phrases, trace, step)}`]);
}

/** They take turns, from a start that differs between traces. */
function phrase(phrases: readonly string[], { steps }: Trace, step: number): string {
  return phrases[((steps[0]?.text.length ?? 0) + step) % phrases.length] ?? '';
}

/** Nothing is joined across a tool's result, or from thinking to reply. */
function merged(trace: Trace, size: number): Trace | null {
  const breaks = new Set(contextOf(trace).map(({ beforeStep }) => beforeStep));
  const joined = new Map<number, string[]>();
  let open: string[] = [];
  for (const [step, { text, channel }] of trace.steps.entries()) {
    if (open.length >= size || breaks.has(step) || channel !== trace.steps[step - 1]?.channel) {
      joined.set(step, (open = []));
    }
    open.push(text);
  }
  const changed = withSteps(trace, (_, step) =>
    joined.has(step) ? [joined.get(step)?.join('\n') ?? ''] : [],
  );
  return ifRecut(changed, trace);
}

function halves(text: string): string[] {
  const regions = findRegions(text);
  const cuts = sentencesOf(text)
    .slice(0, -1)
    .filter(({ start, end }) => ENDS_SENTENCE.test(text.slice(start, end)))
    .map(({ end }) => end)
    .filter(
      (cut) => /\s/.test(text.charAt(cut)) && !regions.some(({ start, end }) => start < cut && cut < end),
    );
  const cut = cuts[Math.floor(cuts.length / 2)];
  return cut === undefined ? [text] : [text.slice(0, cut), text.slice(cut).trimStart()];
}

function ifRecut(changed: Trace, trace: Trace): Trace | null {
  return changed.steps.length === trace.steps.length ? null : changed;
}
