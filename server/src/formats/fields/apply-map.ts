import { sourceSpan, type Passage } from '../../core/text/passage';
import { contains } from '../../core/text/span';
import { partsOf, type Draft, type Part } from '../draft';
import type { FieldMap } from '../field-map';
import { Unreadable } from '../record';
import { ABSENT, type Value } from '../tree/value';
import { acceptedIn } from './guess';
import { NAMES } from './names';
import { optionsIn, withOptions } from './options';
import { mappedValue, valueAtPath } from './paths';

/** Overrules what a format found with the fields that the user names, other than those that hold the reasoning. */
export function applyMap(drafts: readonly Draft[], record: Value, map: FieldMap): Draft[] {
  const id = mappedValue(record, 'id', map).text;
  const ownId = record.named(NAMES.id).text;
  const problem = valueAtPath(record, map.problem).passage;
  const lacking = OPTIONAL.filter(
    (role) => map[role] !== undefined && !valueAtPath(record, map[role]).exists,
  );
  const notes = lacking.map((role) => `There is no ${role} at "${map[role] ?? ''}".`);
  const references = acceptedIn(valueAtPath(record, map.reference)).passages;
  const answers = valueAtPath(record, map.answer).span;
  const isNotTheAnswer = (reference: Passage): boolean => !contains(answers, sourceSpan(reference));
  return drafts.map((draft, index) => {
    // A list as long as the record has traces gives each its own.
    const own = (path: string | undefined): Value => {
      const { oneOrMany } = valueAtPath(record, path);
      return oneOrMany.length === drafts.length ? (oneOrMany[index] ?? ABSENT) : ABSENT;
    };
    const grade = own(map.grade);
    return {
      ...draft,
      id: id ?? draft.id ?? ownId,
      problem: problem ? withOptions(problem, optionsIn(record)) : draft.problem,
      parts: withSystem(draft.parts, record, map),
      answer: own(map.answer).passage ?? draft.answer,
      references: map.reference === undefined ? draft.references?.filter(isNotTheAnswer) : references,
      grade:
        map.grade === undefined
          ? draft.grade
          : { isCorrect: verdictOf(grade, map.grade), spans: [grade.span] },
      notes: [...(draft.notes ?? []), ...notes],
    };
  });
}

/** A record may lack these. */
const OPTIONAL = ['reference', 'answer', 'grade', 'context', 'system'] as const;
/** `C` and `I` are Inspect's. */
const RIGHT = /^(?:correct|right|pass(?:ed)?|success|yes|y|c)$/i;
const WRONG = /^(?:incorrect|wrong|fail(?:ed|ure)?|no|n|i|-1)$/i;

function withSystem(parts: readonly Part[], record: Value, { system }: FieldMap): readonly Part[] {
  if (system === undefined) return parts;
  const opening = parts.findIndex(({ kind }) => kind !== 'system');
  return [
    ...partsOf('system', valueAtPath(record, system).passages),
    ...(opening < 0 ? [] : parts.slice(opening)),
  ];
}

/** Partial credit is no verdict. On any other scale, 1 would not mean right. */
function verdictOf({ flag, number, text = '' }: Value, path: string): boolean | undefined {
  const word = text.trim();
  if (flag !== undefined) return flag;
  if (RIGHT.test(word) || WRONG.test(word)) return RIGHT.test(word);
  if (
    word === '' ||
    /^(?:p|partial|unknown)$/i.test(word) ||
    (number !== undefined && number > 0 && number < 1)
  )
    return undefined;
  throw new Unreadable(
    `The grade "${word.slice(0, 40)}" at "${path}" is not true or false, pass or fail, or a number from 0 to 1.`,
  );
}
