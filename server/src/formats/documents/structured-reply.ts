import { slicePassage, trimPassage, type Passage } from '../../core/text/passage';
import type { Part } from '../draft';
import { NAMES } from '../home-made/field-names';
import { valueNamed } from '../home-made/fields';
import { stepPassage } from '../home-made/guess-fields';
import { parseJsonLoosely } from '../tree/parse-json';
import { itemsOf, passageOf, textOf } from '../tree/value';

/** A reply that is one JSON object, as structured output makes it. Without reasoning in it, all of it is the answer. */
export function structuredReply(
  reply: Passage,
): { parts: Part[]; answer: Passage | undefined; confidence: string | undefined } | null {
  const opening = OPENING.exec(reply.text);
  if (!opening) return null;
  const end = reply.text.lastIndexOf('}') + 1;
  if (end === 0 || !CLOSING.test(reply.text.slice(end).trim())) return null;
  const json = trimPassage(slicePassage(reply, { start: opening[0].length, end }));
  const { root, valid } = parseJsonLoosely(json);
  if (!valid) return null;
  const reasoning = valueNamed(root, [...NAMES.steps, ...NAMES.thinking, ...NAMES.solution]);
  const steps = itemsOf(reasoning).flatMap((step) => stepPassage(step) ?? []);
  const text = passageOf(reasoning);
  const parts = text
    ? [{ kind: 'reply', text } as const]
    : steps.map((step) => ({ kind: 'step', text: step }) as const);
  const confidence = textOf(valueNamed(root, ['confidence']));
  const answer =
    parts.length > 0 || confidence !== undefined
      ? passageOf(valueNamed(root, [...NAMES.answer, ...NAMES.prediction, 'result']))
      : undefined;
  return { parts, answer: answer ?? json, confidence };
}

const OPENING = /^\s*(?:```(?:json)?\s*)?(?=\{\s*")/;
const CLOSING = /^(?:```)?$/;
