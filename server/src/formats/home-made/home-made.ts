import { joinPassages, type Passage } from '../../text/passage';
import { conversationParts, lastTurn } from '../chat/conversation';
import { isCutOff } from '../chat/finish-reason';
import { requestParts } from '../chat/request';
import { labelsIn } from '../datasets/labels';
import type { Draft, Part } from '../draft';
import type { FieldMap } from '../field-map';
import {
  at,
  flagOf,
  itemsOf,
  oneOrMany,
  passageOf,
  passagesOf,
  placeholderPassage,
  textOf,
  type MaybeValue,
  type Value,
} from '../tree/value';
import { NAMES } from './field-names';
import { valueNamed } from './fields';
import { attemptsIn, mappedValue, problemIn, referenceIn, stepText, type Attempt } from './guess-fields';

/** Any record, by the names of its fields or by the user's map. ProcessBench is one. */
export function readHomeMade(record: Value, map: FieldMap): Draft[] {
  const attempts = attemptsIn(record, map);
  const { problem, parts: context } = promptOf(record, map.problem);
  const taken = attempts.flatMap(({ response, answer }) => [response, answer]);
  const references = passagesOf(referenceIn(record, taken));
  const severalFields = new Set(attempts.map(({ name }) => name)).size > 1;
  return attempts.flatMap((attempt) => {
    const fact = (names: readonly string[]): MaybeValue =>
      valueNamed(attempt.holder, names) ?? valueNamed(record, names);
    const samples = samplesOf(attempt);
    return samples.map((parts, index): Draft => {
      const ofSample = (names: readonly string[]): MaybeValue => {
        const value = fact(names);
        return value?.type === 'list' ? at(value, index) : samples.length === 1 ? value : undefined;
      };
      const correct = flagOf(ofSample(NAMES.grade));
      return {
        problem,
        parts: [...context, ...parts],
        answer: passageOf(attempt.answer),
        references,
        model: textOf(fact(NAMES.model)),
        cutOff: isCutOff(ofSample(NAMES.finishReason)) || flagOf(ofSample(['truncated'])) === true,
        grade: correct === undefined ? null : correct ? 'correct' : 'incorrect',
        labels: attempt.steps ? labelsIn(attempt.holder, itemsOf(attempt.steps).length) : null,
        listed: !attempt.response && itemsOf(attempt.steps).every((step) => step.type === 'string'),
        notes: severalFields ? [`Read from the field "${attempt.name ?? ''}".`] : [],
      };
    });
  });
}

/** The problem and what came before it. A prompt may be a string or a list of messages. */
export function promptOf(record: Value, path?: string): Pick<Draft, 'problem' | 'parts'> {
  const value = path === undefined ? problemIn(record) : mappedValue(record, 'problem', path);
  if (at(value, 0, 'role')) return lastTurn(conversationParts(value));
  if (!value) return lastTurn(requestParts(at(record, 'request') ?? record));
  const system = passageOf(valueNamed(record, ['system', 'systemprompt', 'systemmessage']));
  const background = passagesOf(valueNamed(record, ['context', 'passage']));
  // Alpaca's records part the task into an instruction and its input.
  const input = path === undefined && value === at(record, 'instruction') ? at(record, 'input') : undefined;
  const pieces = [...passagesOf(value), ...passagesOf(input)];
  return {
    problem: pieces.length > 0 ? joinPassages(pieces, '\n\n') : undefined,
    parts: [
      ...(system ? [{ kind: 'context', role: 'system', text: system } as const] : []),
      ...background.map((text) => ({ kind: 'context', role: 'user', text }) as const),
    ],
  };
}

/** A list of responses is several samples for one problem. */
function samplesOf({ steps, thinking, response }: Attempt): Part[][] {
  const given = oneOrMany(steps).map((step): Part => {
    const text = passageOf(stepText(step)) ?? placeholderPassage(step);
    return { kind: steps?.type === 'list' ? 'step' : 'reply', text };
  });
  const count = Math.max(1, oneOrMany(response ?? thinking).length);
  return Array.from({ length: count }, (_, index) => {
    const sample = (value: MaybeValue): Passage | undefined => passageOf(oneOrMany(value)[index]);
    const [thought, reply] = [sample(thinking), sample(response)];
    return [
      ...(thought ? [{ kind: 'thinking', text: thought } as const] : []),
      ...given,
      ...(reply ? [{ kind: 'reply', text: reply } as const] : []),
    ];
  });
}
