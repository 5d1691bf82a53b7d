import { hasCalculation } from '../../core/trace/calculation';
import { markedAnswers } from '../../core/maths/answers/marked';
import { joinPassages, type Passage } from '../../core/text/passage';
import type { FieldMap } from '../field-map';
import { contextIn } from './passages';
import { ABSENT, Value, type Field } from '../tree/value';
import { ENDINGS, NAMES, roleOfName } from './names';
import { optionsIn } from './options';
import { askForMap, mappedValue, roleOfPath, textFields, valueAtPath } from './paths';

/** The fields that hold one attempt at the record's problem. */
export interface Attempt {
  /** The object that holds them, where its model and finish reason are looked for. */
  readonly holder: Value;
  /** The holder's path, where the record has several holders. */
  readonly name?: string;
  readonly steps?: Value;
  readonly thinking?: Value;
  readonly response?: Value;
  readonly answer?: Value;
}

/** Throws where the record has no reasoning, or has it in one of several fields. */
export function attemptsIn(record: Value, map: FieldMap): Attempt[] {
  if (map.response ?? map.steps ?? map.thinking) return [mappedAttempt(record, map)];
  const own = guessAttempt(record, map);
  if (own) return [own];
  const nested = record.fields.flatMap(({ path, value }) =>
    value.oneOrMany.flatMap((holder) => guessAttempt(holder, {}, path) ?? []),
  );
  const solved =
    nested.length > 0
      ? solutionAttempt(record, map, nested)
      : (answerAttempt(record, map) ?? solutionAttempt(record, map, nested));
  if (solved) return [solved];
  if (nested.length > 0) return nested;
  if (valueAtPath(record, map.answer).exists) return [{ holder: record }];
  const bare = record.fields.find(({ name }) => [...NAMES.response, ...NAMES.steps].includes(name))?.value;
  if (bare?.type === 'empty') return [{ holder: record }];
  if (bare?.type === 'number' && problemIn(record).exists) return [{ holder: record, response: bare }];
  const isProblem = ({ path }: Field): number => Number(roleOfName(path) === 'problem');
  const fields = textFields(record).sort((a, b) => isProblem(a) - isProblem(b));
  throw askForMap('response', 'No field of this record is known to hold reasoning.', fields);
}

export function problemIn(record: Value): Value {
  const isProblem = ({ type }: Value): boolean => type === 'string' || type === 'list';
  const ending = record.fields.find(({ name, value }) => ENDINGS.problem.test(name) && isProblem(value));
  return firstNamed(record, [NAMES.problem], isProblem).or(ending?.value);
}

/** `taken` are the values that hold the model's own text. */
export function referenceIn(record: Value, taken: readonly (Value | undefined)[] = []): Value {
  const isReference = (value: Value): boolean =>
    !taken.includes(value) && acceptedIn(value).oneOrMany[0]?.text !== undefined;
  const named = acceptedIn(firstNamed(record, [NAMES.reference, NAMES.answer, ['solution']], isReference));
  const aliases = record.named(NAMES.aliases).oneOrMany;
  if (aliases.length > 0) return new Value('list', named.span, { items: [...named.oneOrMany, ...aliases] });
  // `label` may also be a verdict, or beside steps the index of the first error.
  const label = record.at('label');
  const isVerdict =
    VERDICT.test(label.text ?? '') && !record.has('predict') && optionsIn(record).length === 0;
  return named.or(record.named(NAMES.steps).exists || isVerdict || taken.includes(label) ? ABSENT : label);
}

/** The answers within a reference such as `{"target": […]}` or `{"value": …, "aliases": […]}`. */
export function acceptedIn(reference: Value): Value {
  const within = (value: Value): readonly Value[] => {
    const inner = value.fieldsNamed(ACCEPTED).map((field) => field.value);
    // A dict in a cell may be the answer itself.
    const isWrapper =
      inner.length > 0 &&
      (value.type === 'object' || inner.some(({ type }) => type === 'list') || value.fields.length === 1);
    if (isWrapper) return inner.flatMap(within);
    return value.type === 'list' || value.items.length === 1 ? value.items.flatMap(within) : [value];
  };
  const items = within(reference);
  const isPlain =
    reference.type === 'list'
      ? reference.items.length > 1 && reference.items.every(({ type }) => type !== 'object')
      : items[0] === reference;
  return isPlain ? reference : new Value('list', reference.span, { items });
}

/** Structured output often parts a step into its words and its calculation, and both are the step. */
export function stepPassage(step: Value): Passage | undefined {
  if (step.type !== 'object') return step.passage;
  const worked = step
    .fieldsNamed(['calculation', 'equation', 'expression', 'output', 'result'])
    .flatMap(({ value }) => (value.type === 'string' && /[\d=]/.test(value.text ?? '') ? value : []));
  const pieces = [step.firstOf(...STEP_TEXT), ...worked].flatMap(({ passage }) => passage ?? []);
  return pieces.length > 1 ? joinPassages(pieces, '\n') : pieces[0];
}

const STEP_TEXT = ['text', 'content', 'step_text', 'explanation', 'description', 'thought', 'step'];
const ACCEPTED = [...NAMES.reference, ...NAMES.answer, 'value', 'text', ...NAMES.aliases];
/** In characters. An `answer` longer than this is a worked solution. */
const LONGEST_ANSWER = 80;
const VERDICT = /^(?:|-?[01](?:\.0)?|true|false|(?:in)?correct|pass|fail|good|bad|right|wrong)$/i;
/** Fields that hold prose about a problem or about its solution. `latest`, `test_run` and `decoded` are none. */
const NOT_THE_MODELS =
  /problem|question|prompt|instruction|context|passage|document|evidence|table|hint|choice|option|title|descri|source|url|licen[cs]e|note|comment|feedback|critique|judge|grader|rubric|error|expected|reference|gold|human|original|translat|topic|categor|subject|(?<!la)tests?(?:.?(?:cases?|list))?(?:$|\.)|(?<!de)code|meta(?!.?(?:math|llama))/i;
const SENTENCE = /\p{L}{2} \S+ \S+ /u;

/** In the record, or in an object where a tool keeps its input. An earlier list of names goes first. */
function firstNamed(record: Value, lists: (readonly string[])[], fits: (value: Value) => boolean): Value {
  const holders = [record, ...NAMES.nesting.map((key) => record.at(key)).filter(({ exists }) => exists)];
  const fields = lists.flatMap((names) => holders.flatMap((holder) => holder.fieldsNamed(names)));
  return fields.find(({ value }) => fits(value))?.value ?? ABSENT;
}

function mappedAttempt(holder: Value, map: FieldMap): Attempt {
  const [steps, thinking, response] = (['steps', 'thinking', 'response'] as const).map((role) =>
    map[role] === undefined ? undefined : mappedValue(holder, role, map),
  );
  if (response?.type === 'object') {
    const cause = `The field "${map.response ?? ''}" holds an object, not text.`;
    throw askForMap('response', cause, textFields(holder));
  }
  const isSteps = response?.type === 'list' && roleOfPath(map.response) === 'steps';
  return isSteps ? { holder, steps: response } : { holder, steps, thinking, response };
}

function guessAttempt(holder: Value, map: FieldMap, name?: string): Attempt | undefined {
  const claimed = claimedIn(holder, map);
  const isFree = ({ value }: Field): boolean => isText(value) && !claimed.includes(value);
  const texts = (names: readonly string[], ending?: RegExp): Field[] => {
    const listed = holder.fieldsNamed(names).filter(isFree);
    return listed.length > 0
      ? listed
      : holder.fields.filter((each) => ending?.test(each.name) && isFree(each));
  };
  const hasReference = map.reference !== undefined || holder.named(NAMES.reference).exists;
  const prediction = texts(NAMES.prediction)[0]?.value;
  const ownAnswer = holder.fieldsNamed(NAMES.answer).find(({ value }) => !claimed.includes(value))?.value;

  const steps = holder.named(NAMES.steps);
  const isStep = (item: Value): boolean => item.type !== 'object' || item.firstOf(...STEP_TEXT).exists;
  if (steps.type === 'list' && steps.items.every(isStep)) {
    const answer = prediction ?? holder.named(['finalanswer']).or(hasReference ? ownAnswer : ABSENT);
    return { holder, name, steps, answer: isWorked(answer) || claimed.includes(answer) ? undefined : answer };
  }
  const thinking = texts([...NAMES.thinking, ...NAMES.steps], ENDINGS.thinking)[0]?.value;
  // vLLM writes `{"outputs": [{"text": …}]}`.
  const isOutput = roleOfName(name ?? '') === 'response' || name === 'samples' || name === 'message';
  const content = isOutput ? texts(['content', 'text'])[0]?.value : undefined;
  const said = only(texts(NAMES.response, ENDINGS.response), name) ?? content ?? prediction;
  if (said ?? thinking) {
    const response = said ?? ownAnswer;
    const isSteps = thinking?.type === 'list' && response?.type !== 'list';
    return isSteps ? { holder, name, steps: thinking, response } : { holder, name, thinking, response };
  }
  return undefined;
}

/** Tools that answer from passages call the response `answer` or `result`, however short it is. */
function answerAttempt(record: Value, map: FieldMap): Attempt | undefined {
  // The field is empty where nothing was retrieved.
  const retrieves = record.fields.some(({ name }) => NAMES.retrieved.includes(name));
  if (!(retrieves || contextIn(record, map).exists) || record.named(NAMES.solution).exists) return undefined;
  const claimed = claimedIn(record, map);
  const said = record
    .fieldsNamed(NAMES.fromPassages)
    .find(
      ({ path, value }) =>
        isText(value) &&
        !claimed.includes(value) &&
        !(path === 'result' && value.text !== undefined && VERDICT.test(value.text)),
    );
  return said && { holder: record, response: said.value };
}

/** A `solution` is the model's text only where nothing else could be. Beside other working, it may be the gold one. */
function solutionAttempt(record: Value, map: FieldMap, nested: readonly Attempt[]): Attempt | undefined {
  const claimed = claimedIn(record, map);
  const free = (names: readonly string[]): Field[] =>
    record.fieldsNamed(names).filter(({ value }) => !claimed.includes(value));
  const hasReference = map.reference !== undefined || record.named(NAMES.reference).exists;
  const [solution] = [
    ...free(NAMES.solution).filter(({ value }) => isText(value)),
    ...free(NAMES.answer).filter(({ value }) => hasReference || isWorked(value)),
  ];
  if (
    !solution ||
    nested.some(({ name = '', response }) => !NOT_THE_MODELS.test(name) && couldBeResponse(response))
  )
    return undefined;
  const own = solution.value.oneOrMany[0]?.text ?? '';
  const problem = problemIn(record);
  const rivals = textFields(record).filter(({ path, value }) => {
    const isKnown = (roleOfName(path) ?? value === problem) !== false || claimed.includes(value);
    const text = value.oneOrMany[0]?.text ?? '';
    const isCopy = own.includes(text) || (isWorked(solution.value) && text.includes(own));
    return !isKnown && !NOT_THE_MODELS.test(path) && !isCopy && couldBeResponse(value);
  });
  if (rivals.length === 0) return { holder: record, response: solution.value };
  const cause = `"${solution.path}" may be the reference, since "${rivals[0]?.path ?? ''}" could hold the response too.`;
  throw askForMap('response', cause, [...rivals, solution]);
}

function claimedIn(holder: Value, map: FieldMap): Value[] {
  return Object.values(map).map((path) => valueAtPath(holder, path));
}

/** The one field that holds the response. Copies of it and bare answers beside it do not compete. */
function only(fields: readonly Field[], outer: string | undefined): Value | undefined {
  if (fields.length <= 1) return fields[0]?.value;
  const texts = fields.map(({ value }) => value.oneOrMany[0]?.text?.trim() ?? '');
  const distinct = fields.filter((_, index) => texts.indexOf(texts[index] ?? '') === index);
  const worked = distinct.filter(({ value }) => isWorked(value.oneOrMany[0]));
  const rivals = worked.length > 0 ? worked : distinct;
  if (rivals.length === 1) return rivals[0]?.value;
  const named = rivals.map(({ path, value }) => ({ path: outer ? `${outer}.${path}` : path, value }));
  throw askForMap('response', 'Several fields could hold the response.', named);
}

function isText(value: Value): boolean {
  return value.oneOrMany.some(({ type }) => type === 'string');
}

function isWorked(value: Value | undefined): boolean {
  const text = value?.text?.trim() ?? '';
  return text.length > LONGEST_ANSWER || text.includes('\n') || hasCalculation(text) || SENTENCE.test(text);
}

/** More than a name or a category, however long. */
export function couldBeResponse(value: Value | undefined): boolean {
  const first = value?.oneOrMany[0];
  return isWorking(value) || (/[.!。](?:\s|$)/.test(first?.text ?? '') && isWorked(first));
}

/** It calculates, or marks an answer. */
export function isWorking(value: Value | undefined): boolean {
  const text = value?.oneOrMany[0]?.text?.trim() ?? '';
  return hasCalculation(text) || markedAnswers(text).length > 0;
}
