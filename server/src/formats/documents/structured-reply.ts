import { slicePassage, trimPassage, type Passage } from '../../core/text/passage';
import { partsOf, type Draft } from '../draft';
import { stepPassage } from '../fields/guess';
import { NAMES } from '../fields/names';
import { tryWrittenJson } from '../tree/parse-json';

/** A reply that is one JSON object, as structured output makes it. Without reasoning in it, all of it is the answer. */
export function structuredReply(reply: Passage): Draft | null {
  const opening = OPENING.exec(reply.text);
  const end = opening ? reply.text.lastIndexOf('}') + 1 : 0;
  if (!opening || end === 0 || !['', '```'].includes(reply.text.slice(end).trim())) return null;
  const json = trimPassage(slicePassage(reply, { start: opening[0].length, end }));
  const root = tryWrittenJson(json);
  if (!root.exists) return null;
  const reasoning = root.named([...NAMES.steps, ...NAMES.thinking, ...NAMES.solution]);
  const steps = reasoning.items.flatMap((step) => stepPassage(step) ?? []);
  const parts = [...partsOf('reply', reasoning.passage), ...partsOf('step', steps)];
  const confidence = root.named(['confidence']).text;
  const own = root.named([...NAMES.answer, ...NAMES.prediction, 'result']).passage;
  return { parts, answer: own && (parts.length > 0 || confidence !== undefined) ? own : json, confidence };
}

const OPENING = /^\s*(?:```(?:json)?\s*)?(?=\{\s*")/;
