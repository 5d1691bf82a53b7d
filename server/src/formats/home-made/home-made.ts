import { joinPassages, type Passage } from '../../core/text/passage';
import { conversationParts, lastTurn } from '../chat/conversation';
import { isCutOff } from '../chat/finish-reason';
import { requestParts } from '../chat/request';
import { labelsIn } from '../datasets/labels';
import { gradeOf, type Draft, type Part } from '../draft';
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
import { attemptsIn, mappedValue, problemIn, referenceIn, stepPassage, type Attempt } from './guess-fields';

/** Any record, by the names of its fields or by the user's map. ProcessBench is one. */
export function readHomeMade(record: Value, map: FieldMap): Draft[] {
  const attempts = attemptsIn(record, map);
  const taken = attempts.flatMap(({ response, answer }) => [response, answer]);
  const shared = {
    prompt: promptOf(record, map.problem),
    reference: referenceIn(record, taken),
    facts: factsOf(record),
  };
  const severalFields = new Set(attempts.map(({ name }) => name)).size > 1;
  return attempts.flatMap((attempt) => {
    const { holder, name, steps, response, answer } = attempt;
    // Records may be keyed by their ids, each with a problem of its own.
    const standsAlone = holder !== record && map.problem === undefined && problemIn(holder) !== undefined;
    const { problem, parts: context } = standsAlone ? promptOf(holder) : shared.prompt;
    const reference = standsAlone ? referenceIn(holder, [response, answer]) : shared.reference;
    const facts = holder === record ? shared.facts : factsOf(holder, shared.facts);
    const samples = samplesOf(attempt);
    // A table saved by columns has a list of problems beside its list of responses.
    const problems = passagesOf(
      map.problem === undefined ? problemIn(holder) : mappedValue(record, 'problem', map.problem),
    );
    const isByColumn = samples.length > 1 && problems.length === samples.length;
    return samples.map((parts, index): Draft => {
      const ofSample = (value: MaybeValue): MaybeValue =>
        value?.type === 'list' ? at(value, index) : samples.length === 1 ? value : undefined;
      return {
        id:
          standsAlone && !shared.prompt.problem ? (textOf(valueNamed(holder, NAMES.id)) ?? name) : undefined,
        field: severalFields && !standsAlone ? name : undefined,
        problem: isByColumn ? problems[index] : problem,
        parts: [...context, ...parts],
        answer: passageOf(answer),
        references: passagesOf(isByColumn ? ofSample(reference) : (reference ?? shared.reference)),
        model: textOf(facts.model),
        cutOff: isCutOff(ofSample(facts.finishReason)) || flagOf(ofSample(facts.truncated)) === true,
        grade: gradeOf(flagOf(ofSample(facts.correct)), ofSample(facts.correct)),
        labels: steps ? labelsIn(holder, itemsOf(steps).length) : null,
        listed: !response && itemsOf(steps).every((step) => step.type === 'string'),
        notes: severalFields && !standsAlone ? [`Read from the field "${name ?? ''}".`] : [],
      };
    });
  });
}

/** The problem and what came before it. A prompt may be a string or a list of messages. */
export function promptOf(record: Value, path?: string): Pick<Draft, 'problem' | 'parts'> {
  const value = path === undefined ? problemIn(record) : mappedValue(record, 'problem', path);
  if (at(value, 0, 'role')) return lastTurn(conversationParts(value));
  if (!value) return lastTurn(requestParts(at(record, 'request') ?? record));
  const system = passageOf(valueNamed(record, ['system', 'systemprompt', 'systemmessage', 'instructions']));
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
    const text = stepPassage(step) ?? placeholderPassage(step);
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

type Facts = Readonly<Record<'model' | 'finishReason' | 'truncated' | 'correct', MaybeValue>>;

function factsOf(holder: Value, outer?: Facts): Facts {
  return {
    model: valueNamed(holder, NAMES.model) ?? outer?.model,
    finishReason: valueNamed(holder, NAMES.finishReason) ?? outer?.finishReason,
    truncated: at(holder, 'truncated') ?? outer?.truncated,
    correct: valueNamed(holder, NAMES.grade) ?? outer?.correct,
  };
}
