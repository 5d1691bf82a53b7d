import { mayCalculate } from './calculation';
import { slicePassage, type Passage } from '../text/passage';
import { isCut } from './events';
import type { Reasoning, SourcePassage, TraceEvent } from './trace';

type Events = Pick<Reasoning, 'events'>;

const CODE = /^(?:```|~~~)/;
const WORKED = { steps: 3, share: 0.25 };

/** The documents that the model was given to answer from, in order. */
export function passagesOf({ events }: Events): SourcePassage[] {
  return events.flatMap(passagesIn);
}

/** Those that the problem does not hold, which an export must write too. */
export function passagesBeside({ events, problem }: Pick<Reasoning, 'events' | 'problem'>): SourcePassage[] {
  return passagesOf({ events }).filter(({ text }) => !problem?.text.includes(text));
}

/** All else that it was told, such as the question. */
export function backgroundOf({ events }: Events): Passage[] {
  return events.flatMap((event) => {
    if (!isGiven(event) || event.kind === 'passage') return [];
    const held = passagesIn(event);
    if (held.length === 0) return event.text;
    // Beside its documents, a search gives only their ids and scores.
    return event.kind === 'tool-result' ? [] : around(held, event.text);
  });
}

/** The steps that should rest on the passages: those of the last reply, less its code. None if there are no passages. */
export function sentenceSteps({ events }: Events): number[] {
  if (!events.some((event) => passagesIn(event).length > 0)) return [];
  let [sentences, step]: [number[], number] = [[], 0];
  for (const event of events) {
    if (isGiven(event) || event.kind === 'tool-call') sentences = [];
    if (!isCut(event)) continue;
    for (const { channel, call, text } of event.steps) {
      if (channel === 'reply' && !call && !CODE.test(text)) sentences.push(step);
      step++;
    }
  }
  return sentences;
}

/** A calculation that merely takes its figures from a document is reasoning, and no answer from it. */
export function isWorkedOut(steps: readonly Passage[]): boolean {
  const calculating = steps.filter(({ text }) => mayCalculate(text));
  return calculating.length >= Math.max(WORKED.steps, WORKED.share * steps.length);
}

function passagesIn(event: TraceEvent): readonly SourcePassage[] {
  return event.kind === 'passage' ? [event.text] : 'passages' in event ? (event.passages ?? []) : [];
}

function isGiven({ kind }: TraceEvent): boolean {
  return ['system', 'user', 'given', 'passage', 'tool-result'].includes(kind);
}

function around(held: readonly Passage[], whole: Passage): Passage[] {
  let end = 0;
  const before = held.flatMap(({ text }) => {
    const gap = { start: end, end: whole.text.indexOf(text, end) };
    if (gap.end < 0) return [];
    end = gap.end + text.length;
    return slicePassage(whole, gap);
  });
  return [...before, slicePassage(whole, { start: end, end: whole.text.length })];
}
