import { joinPassages, type Passage } from '../../core/text/passage';
import { hasCalculation } from '../../core/trace/reply';
import type { FieldMap, FieldRole } from '../field-map';
import {
  at,
  fieldsOf,
  firstOf,
  itemsOf,
  oneOrMany,
  passageOf,
  textOf,
  type MaybeValue,
  type Value,
} from '../tree/value';
import { Unreadable } from '../unreadable';
import { ENDINGS, NAMES, plainName, roleOfName } from './field-names';
import {
  candidatesFor,
  fieldsEndingIn,
  fieldsNamed,
  textFields,
  valueAtPath,
  valueNamed,
  type Field,
} from './fields';

/** The fields that hold one attempt at the record's problem. */
export interface Attempt {
  /** The object that holds them, where its model and finish reason are looked for. */
  readonly holder: Value;
  /** The holder's path, where the record has several holders. */
  readonly name?: string;
  readonly steps?: MaybeValue;
  readonly thinking?: MaybeValue;
  readonly response?: MaybeValue;
  readonly answer?: MaybeValue;
}

/** Throws where the record has no reasoning, or has it in one of several fields. */
export function attemptsIn(record: Value, map: FieldMap): Attempt[] {
  if (map.response ?? map.steps ?? map.thinking) return [mappedAttempt(record, map)];
  const own = guessAttempt(record, map);
  if (own) return [own];
  const nested = fieldsOf(record).flatMap(([key, field]) =>
    oneOrMany(field).flatMap((holder) => {
      const attempt = guessAttempt(holder, {}, key);
      return attempt ? { ...attempt, name: key } : [];
    }),
  );
  if (nested.length > 0) return nested;
  const [empty] = fieldsOf(record).filter(([key]) =>
    [...NAMES.response, ...NAMES.steps].includes(plainName(key)),
  );
  if (empty?.[1].type === 'empty') return [{ holder: record }];
  if (empty?.[1].type === 'number' && problemIn(record)) return [{ holder: record, response: empty[1] }];
  const isProblem = ({ path }: Field): number => Number(roleOfName(path) === 'problem');
  const fields = textFields(record).sort((a, b) => isProblem(a) - isProblem(b));
  throw choose('response', 'No field of this record is known to hold reasoning.', fields);
}

export function problemIn(record: Value): MaybeValue {
  const holders = [record, ...NESTING_KEYS.map((key) => at(record, key))];
  const isProblem = ({ value }: Field): boolean => value.type === 'string' || value.type === 'list';
  const named = holders.flatMap((holder) => fieldsNamed(holder, NAMES.problem)).find(isProblem);
  return (named ?? fieldsEndingIn(record, ENDINGS.problem).find(isProblem))?.value;
}

/** `taken` are the values that hold the model's own text. */
export function referenceIn(record: Value, taken: readonly MaybeValue[] = []): MaybeValue {
  const holders = [record, ...NESTING_KEYS.map((key) => at(record, key))];
  const named = [NAMES.reference, NAMES.answer, ['solution']]
    .flatMap((names) => holders.flatMap((holder) => fieldsNamed(holder, names)))
    .find(({ value }) => !taken.includes(value) && textOf(oneOrMany(value)[0]) !== undefined)?.value;
  // `label` may also be a verdict, or beside steps the index of the first error.
  const label = valueNamed(record, NAMES.steps) ? undefined : at(record, 'label');
  return named ?? (VERDICT.test(textOf(label) ?? '') ? undefined : label);
}

/** Throws if the record has no such field. */
export function mappedValue(record: Value, role: FieldRole, path: string): Value {
  const value = valueAtPath(record, path);
  if (value) return value;
  throw choose(role, `This record has no field "${path}".`, textFields(record));
}

/** Objects in which tools keep a record's input. */
const NESTING_KEYS = [
  'doc',
  'item',
  'sample',
  'example',
  'input',
  'inputs',
  'vars',
  'question',
  'metadata',
  'meta',
  'reward_model',
];
/** In characters. An `answer` longer than this is a worked solution. */
const LONGEST_ANSWER = 80;

function mappedAttempt(record: Value, map: FieldMap): Attempt {
  const [steps, thinking, response] = (['steps', 'thinking', 'response'] as const).map((role) =>
    map[role] === undefined ? undefined : mappedValue(record, role, map[role]),
  );
  if (response?.type === 'object') {
    throw choose(
      'response',
      `The field "${map.response ?? ''}" holds an object, not text.`,
      textFields(record),
    );
  }
  const isSteps = response?.type === 'list' && roleOfName(map.response?.split('.').at(-1) ?? '') === 'steps';
  return isSteps ? { holder: record, steps: response } : { holder: record, steps, thinking, response };
}

function guessAttempt(holder: Value, map: FieldMap, path = ''): Attempt | undefined {
  const claimed = [map.problem, map.reference].map((each) => each && valueAtPath(holder, each));
  const isFree = ({ value }: Field): boolean => isText(value) && !claimed.includes(value);
  const texts = (names: readonly string[], ending?: RegExp): Field[] => {
    const listed = fieldsNamed(holder, names).filter(isFree);
    return listed.length > 0 || !ending ? listed : fieldsEndingIn(holder, ending).filter(isFree);
  };
  const hasReference = map.reference !== undefined || valueNamed(holder, NAMES.reference) !== undefined;
  const prediction = texts(NAMES.prediction)[0]?.value;
  const ownAnswer = fieldsNamed(holder, NAMES.answer).find(({ value }) => !claimed.includes(value))?.value;

  const given = valueNamed(holder, NAMES.steps);
  if (given?.type === 'list' && given.items.every((item) => item.type !== 'object' || stepText(item))) {
    const answer =
      prediction ?? valueNamed(holder, ['finalanswer']) ?? (hasReference ? ownAnswer : undefined);
    return {
      holder,
      steps: given,
      answer: isWorked(answer) || claimed.includes(answer) ? undefined : answer,
    };
  }
  const thinking = texts([...NAMES.thinking, ...NAMES.steps], ENDINGS.thinking)[0]?.value;
  // vLLM writes `{"outputs": [{"text": …}]}`.
  const isOutput = roleOfName(path) === 'response' || path === 'samples' || path === 'message';
  const content = isOutput ? texts(['content', 'text'])[0]?.value : undefined;
  const response = only(texts(NAMES.response, ENDINGS.response), path) ?? content ?? prediction;
  if (response ?? thinking) {
    const reply = response ?? ownAnswer;
    return thinking?.type === 'list' && reply?.type !== 'list'
      ? { holder, steps: thinking, response: reply }
      : { holder, thinking, response: reply };
  }
  const solution = texts(NAMES.solution)[0]?.value;
  if (solution && path === '') return { holder, response: solution };
  const isResponse = path === '' && (hasReference || isWorked(ownAnswer));
  return ownAnswer && isResponse ? { holder, response: ownAnswer } : undefined;
}

/** Structured output often parts a step into its words and its calculation, and both are the step. */
export function stepPassage(step: Value): Passage | undefined {
  const worked = fieldsNamed(step, ['calculation', 'equation', 'expression', 'output', 'result']).filter(
    ({ value }) => value.type === 'string' && /[\d=]/.test(value.text),
  );
  const pieces = [stepText(step), ...worked.map(({ value }) => value)].flatMap(
    (value) => passageOf(value) ?? [],
  );
  return pieces.length > 1 ? joinPassages(pieces, '\n') : pieces[0];
}

function stepText(step: Value): MaybeValue {
  return step.type === 'object'
    ? firstOf(step, 'text', 'content', 'step_text', 'explanation', 'description', 'thought', 'step')
    : step;
}

/** The one field that holds the response. Copies of it and bare answers beside it do not compete. */
function only(fields: readonly Field[], path: string): MaybeValue {
  const texts = fields.map(({ value }) => textOf(oneOrMany(value)[0])?.trim() ?? '');
  const distinct = fields.filter((_, index) => texts.indexOf(texts[index] ?? '') === index);
  const worked = distinct.filter(({ value }) => isWorked(oneOrMany(value)[0]));
  const rivals = worked.length > 0 ? worked : distinct;
  if (rivals.length <= 1) return rivals[0]?.value;
  const named = rivals.map((field) => ({ ...field, path: path ? `${path}.${field.path}` : field.path }));
  throw choose('response', 'Several fields could hold the response.', named);
}

function isText(value: Value): boolean {
  return value.type === 'string' || itemsOf(value).some((item) => item.type === 'string');
}

function isWorked(value: MaybeValue): boolean {
  const text = textOf(value)?.trim() ?? '';
  return text.length > LONGEST_ANSWER || text.includes('\n') || hasCalculation(text) || SENTENCE.test(text);
}

const VERDICT = /^(?:|-?[01](?:\.0)?|true|false|(?:in)?correct|pass|fail|good|bad|right|wrong)$/i;
const SENTENCE = /\p{L}{2} \S+ \S+ /u;

function choose(role: FieldRole, cause: string, fields: readonly Field[]): Unreadable {
  const candidates = candidatesFor(role, fields);
  const [first] = candidates.fields;
  if (!first) return new Unreadable(`${cause} It holds no text.`);
  const paths = candidates.fields.map(({ path }) => path).join(', ');
  return new Unreadable(`${cause} Candidates: ${paths}. Name one, as in --map ${role}=${first.path}.`, {
    candidates,
  });
}
