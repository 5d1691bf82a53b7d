import { sentencesOf } from '../../../core/maths/answers/sentences';
import { findRegions } from '../../../core/maths/read/regions';
import type { Memo } from '../../../core/text/memo';
import type { Span } from '../../../core/text/span';
import type { Place } from '../../../core/trace/finding';
import type { Step } from '../../../core/trace/trace';

/** What the model gives a score: a step, or a stretch of a long one. */
export interface Part {
  readonly step: number;
  /** Where it starts in the step. */
  readonly start: number;
  readonly text: string;
}

/** In characters. The model has learnt from steps of about this size, and from solutions of this many steps or more. */
const USUAL_LENGTH = 300;
const FEWEST_PARTS = 4;
const SHORTEST_LENGTH = 60;
/** A step is cut once it is this many times as long as a part. */
const LONG_STEP = 2;
/** It bounds the work on a pasted blob. */
const MOST_PARTS = 64;
const LEADS_ON = /[:：,]\W{0,3}$|^\W{0,6}(?:step\s)?\d{1,3}\W{1,3}$|^#|^\*\*[^*]+\*\*$/i;

/** The steps as they are, less the empty ones and the tool calls. */
export function wholeSteps(steps: readonly Step[]): Part[] {
  return steps.flatMap(({ text, call }, step) =>
    call || text.trim() === '' ? [] : { step, start: 0, text },
  );
}

/** Cuts long steps between sentences, so that a trace gains nothing by leaving out its breaks. */
export function partsOf(steps: readonly Step[], memo: Memo): Part[] {
  const wholes = wholeSteps(steps);
  const total = wholes.reduce((sum, { text }) => sum + text.length, 0);
  const size = Math.max(SHORTEST_LENGTH, Math.min(USUAL_LENGTH, total / FEWEST_PARTS));
  return wholes.flatMap((whole) => {
    const { step, text } = whole;
    if (text.length < LONG_STEP * size) return whole;
    const parts = Math.min(MOST_PARTS, Math.round(text.length / size));
    const starts = evenlySpaced(memo.read(breaksIn, text), text.length, parts);
    return starts.map((start, at) => ({ step, start, text: text.slice(start, starts[at + 1]) }));
  });
}

/** Makes a search for the part in which a finding or a signal ends. Without a span, it is the step's last part. */
export function partFinder(parts: readonly Part[]): (place: Place, span: Span | null) => number | undefined {
  const lastOf = new Map<Place, number>(parts.map(({ step }, at) => [step, at]));
  return (place, span) => {
    if (place === 'answer') return parts.length > 0 ? parts.length - 1 : undefined;
    let at = lastOf.get(place);
    while (at !== undefined && span && (parts[at]?.start ?? 0) >= Math.max(1, span.end)) at--;
    return at;
  };
}

/** The starts of sentences and lines, but not inside a formula, and not after what only leads up to them. */
function breaksIn(text: string): number[] {
  const regions = findRegions(text);
  const sentences = sentencesOf(text);
  let region = 0;
  return sentences.flatMap(({ start }, at) => {
    const before = sentences[at - 1];
    while ((regions[region]?.end ?? Infinity) <= start) region++;
    const around = regions[region];
    const isInFormula = around && around.start < start + Number(around.kind === 'display');
    return !before || isInFormula || LEADS_ON.test(text.slice(before.start, before.end)) ? [] : start;
  });
}

/** The start, and the break that lies nearest to each even cut. */
function evenlySpaced(breaks: readonly number[], length: number, parts: number): number[] {
  const starts = new Set([0]);
  for (let cut = 1, at = 0; cut < parts; cut++) {
    const distance = (index: number): number =>
      Math.abs((breaks[index] ?? Infinity) - (cut * length) / parts);
    while (distance(at + 1) < distance(at)) at++;
    starts.add(breaks[at] ?? 0);
  }
  return [...starts];
}
