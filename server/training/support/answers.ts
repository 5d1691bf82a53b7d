import { plainPassage } from '../../src/core/text/passage';
import { fromEvents, stepsEvent } from '../../src/core/trace/events';
import type { Reasoning } from '../../src/core/trace/trace';
import { readJsonLines } from '../data-files';

interface Row {
  readonly id: string;
  readonly task: string;
  readonly model: string;
  readonly problem: string;
  readonly contexts: readonly string[];
  readonly response: string;
  readonly unsupported: readonly { readonly start: number; readonly end: number; readonly type: string }[];
}

export interface Answer extends Pick<Row, 'task'> {
  readonly document: string;
  /** Its model is among the strongest in the data, and so the most like those that users have. */
  readonly isStrong: boolean;
  readonly reasoning: Reasoning;
  /** For each sentence, the kinds of fault that people marked in it. */
  readonly faults: readonly (readonly string[])[];
}

/** The data's own definition of a sentence, which its published figures rest on. */
const SENTENCE = /\S.{15,}?(?<!\b[A-Z])(?<!\b[A-Z][a-z])[.!?]["')]?(?= +["A-Z])|\S.*/gu;

export function readAnswers(file: string): Answer[] {
  return readJsonLines<Row>(file).map(({ id, task, model, problem, contexts, response, unsupported }) => {
    const sentences = [...response.matchAll(SENTENCE)];
    const pointsBefore = (offset: number): number => Array.from(response.slice(0, offset)).length;
    const reasoning = fromEvents([
      ...contexts.map((text) => ({ kind: 'passage' as const, text: plainPassage(text) })),
      { kind: 'user', text: plainPassage(problem), isProblem: true },
      ...stepsEvent(
        'reply',
        plainPassage(response),
        sentences.map(([text]) => plainPassage(text)),
      ),
    ]);
    const faults = sentences.map(({ 0: text, index }) =>
      unsupported
        .filter(({ start, end }) => start < pointsBefore(index + text.length) && end > pointsBefore(index))
        .map(({ type }) => type),
    );
    return { task, document: id.split('-')[1] ?? id, isStrong: model.startsWith('gpt'), reasoning, faults };
  });
}
