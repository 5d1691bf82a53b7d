import { readOptions } from '../../core/maths/answers/options';
import { impliedPassage, joinPassages, type Passage } from '../../core/text/passage';
import type { Value } from '../tree/value';
import { NAMES } from './names';

/** The options that a record keeps apart from its problem: in a list, under their letters, or in a column each. */
export function optionsIn(record: Value): Value[] {
  const field = record.named(NAMES.options);
  // ARC has a list of texts beside a list of labels.
  const listed = field
    .at('text')
    .or(field)
    .items.map((item) => item.firstOf('text', 'content', 'value').or(item));
  const options = listed.length > 0 ? listed : lettered(field.or(record));
  const isChoice =
    options.length >= 2 &&
    options.length <= LETTERS.length &&
    options.every(({ text }) => text !== undefined);
  return isChoice ? options : [];
}

/** The problem with a line for each option, unless it already has them. */
export function withOptions(problem: Passage, options: readonly Value[]): Passage {
  if (options.length === 0 || readOptions(problem.text).length >= options.length) return problem;
  const texts = options.flatMap(({ passage }) => passage ?? []);
  const hasLetters = readOptions(texts.map(({ text }) => text).join('\n')).length === options.length;
  return texts.reduce(
    (joined, option, index) =>
      joinPassages([joined, option], hasLetters ? '\n' : `\n${LETTERS.charAt(index)}. `),
    problem,
  );
}

/** Among options that are numbers too, only its type shows that a reference is an index. Its letter says so to the grader. */
export function indexAsLetter(reference: Value, options: readonly Value[]): Passage | undefined {
  const letter = reference.type === 'number' && LETTERS.slice(0, options.length)[reference.number ?? -1];
  const clashes = options.some(({ type, text }) => type === 'string' && text === reference.text);
  return letter && clashes ? impliedPassage(letter, reference.span) : undefined;
}

const LETTERS = 'ABCDEFGHIJ';
const PREFIXES = ['', 'option', 'choice', 'op'];

function lettered(holder: Value): Value[] {
  const options: Value[] = [];
  for (const [index, letter] of Array.from(LETTERS.toLowerCase()).entries()) {
    const names = [...PREFIXES.map((prefix) => prefix + letter), `option${index + 1}`, `choice${index + 1}`];
    const option = holder.named(names);
    if (!option.exists) break;
    options.push(option);
  }
  // A bare `a` and `b` are more often a sum's operands.
  return holder.has('a') && options.every(({ number }) => number !== undefined) ? [] : options;
}
