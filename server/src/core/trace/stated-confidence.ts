import { confidenceStatements, confidenceValue } from '../text/confidence';
import type { Span } from '../text/span';
import type { Place } from './finding';
import type { Trace } from './trace';

/** How sure a trace says that it is of its answer. */
export interface StatedConfidence {
  /** From 0 to 1. */
  readonly value: number;
  readonly place: Place;
  /** Within the text of the place. */
  readonly span: Span;
}

/** Earlier in a trace, "90% sure" is about a step. */
const CLOSING_PARTS = 2;

/** A JSON reply's own field; else the last tag of the reply; else the last label or phrase among its closing words. */
export function statedConfidence({ problem, steps, answer, metadata }: Trace): StatedConfidence | null {
  const given = confidenceValue(metadata.confidence ?? '');
  if (given !== null && answer)
    return { value: given, place: 'answer', span: { start: 0, end: answer.text.length } };
  const parts = [
    ...steps.flatMap(({ text, channel, call }, place) =>
      channel === 'reply' && !call ? { text, place } : [],
    ),
    ...(answer ? [{ text: answer.text, place: 'answer' as const }] : []),
  ];
  const statements = parts.flatMap(({ text, place }, index) =>
    confidenceStatements(text, problem?.text).map((each) => ({
      ...each,
      place,
      isClosing: index >= parts.length - CLOSING_PARTS,
    })),
  );
  const last =
    statements.findLast(({ by }) => by === 'tag') ?? statements.findLast(({ isClosing }) => isClosing);
  return last && last.value !== null ? { value: last.value, place: last.place, span: last.span } : null;
}
