import type { Passage } from '../text/passage';
import { isCut } from './events';
import type { Reasoning, TraceEvent } from './trace';

/** The documents that the model was given to answer from, in order. */
export function passagesOf({ events }: Pick<Reasoning, 'events'>): Passage[] {
  return events.filter(isPassage).map(({ text }) => text);
}

/** All else that it was told, such as the question. */
export function backgroundOf({ events }: Pick<Reasoning, 'events'>): Passage[] {
  return events.flatMap((event) => (isGiven(event) && !isPassage(event) ? event.text : []));
}

/** The steps that should rest on the passages: those of the last reply. None if there are no passages. */
export function sentenceSteps({ events }: Pick<Reasoning, 'events'>): number[] {
  if (!events.some(isPassage)) return [];
  let [sentences, step]: [number[], number] = [[], 0];
  for (const event of events) {
    if (isGiven(event) || event.kind === 'tool-call') sentences = [];
    if (!isCut(event)) continue;
    for (const { channel, call } of event.steps) {
      if (channel === 'reply' && !call) sentences.push(step);
      step++;
    }
  }
  return sentences;
}

function isPassage({ kind }: TraceEvent): boolean {
  return kind === 'passage';
}

function isGiven({ kind }: TraceEvent): boolean {
  return kind === 'system' || kind === 'user' || kind === 'passage' || kind === 'tool-result';
}
