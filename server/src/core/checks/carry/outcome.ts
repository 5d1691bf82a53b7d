import { groupBy } from '../../text/group-by';
import { countWhile } from '../../text/sorted';
import { overlaps, textAt, type TextEdit } from '../../text/span';
import type { Doubt, TraceEdit } from '../../trace/finding';
import { shared, textOf, type Subject } from '../subject/subject';
import { answerOf, optionsOf } from '../words/answer';
import { mentionsOf } from '../words/mentions';
import { valueOf, type Change, type Written } from './changes';
import type { Ledger } from './ledger';
import type { Line } from './script';
import { isEveryday, operandsOf } from './sources';
import { staleSpots, writtenText } from './stale';
import type { Spot } from './uses';

export interface Carried {
  readonly edits: readonly TraceEdit[];
  /** The later steps that use the wrong value, or one derived from it. */
  readonly dependents: readonly number[];
  /** Why it did not reach the end, as a sentence. */
  readonly stopped: string | null;
  readonly doubts: readonly Doubt[];
  /** The old values that the trace still holds after all the edits, and after those of the slip alone. */
  readonly stale: { readonly carried: readonly string[]; readonly alone: readonly string[] };
}

export interface Slip {
  readonly step: number;
  /** They correct the slip in its own step. */
  readonly edits: readonly TextEdit[];
}

const MOST_NOTED = 12;

/** What a carry has come to, once it has been through the `later` lines or has halted among them. */
export function outcomeOf(subject: Subject, ledger: Ledger, slip: Slip, later: readonly Line[]): Carried {
  const answer = answerOf(subject);
  const edits = [...slip.edits.map((edit) => ({ ...edit, place: slip.step })), ...ledger.edits];
  const reachesAnswer = edits.some(
    ({ place, span }) => place === answer?.place && overlaps(answer.span, span),
  );
  // Where the answer has not followed, a number without working may be where the wrong value went on.
  const loose = [...ledger.unusedLookalikes, ...(reachesAnswer ? [] : ledger.unexplained)];
  const stop = ledger.stop ?? loose.toSorted(inReadingOrder)[0];

  const rest = stop ? later.slice(Math.max(0, later.indexOf(stop.line))) : [];
  const editsByPlace = groupBy(edits, ({ place }) => place);
  const isLeft = ({ line, span }: Spot): boolean =>
    !editsByPlace.get(line.place)?.some((edit) => overlaps(edit.span, span));
  const unsure = [...loose, ...ledger.unexplained.filter(({ line }) => line === stop?.line)];
  const stale = staleSpots(rest, [...ledger.oldValues, ...unsure.map(({ value }) => value)]).filter(isLeft);
  const derived = staleSpots(
    rest,
    ledger.oldValues.filter((old) => !isEveryday(valueOf(old).valueOf()) && !ledger.isIndependent(old)),
  );
  const carried = notedValues(stale.flatMap(({ value }) => value ?? []));
  const stopped = stop ? `${stop.line.name} ${stop.reason}, so the fix stops there.` : null;
  return {
    edits: ledger.edits,
    dependents: [...new Set([...ledger.dependents, ...derived.map(({ line }) => line.step)])].filter(
      (step) => step > slip.step && step < subject.steps.length,
    ),
    stopped,
    doubts: [
      ...(stop && stopped ? [{ place: stop.line.place, span: stop.span, message: stopped }] : []),
      ...ledger.doubts,
      ...stale.map(({ line, span }) => ({
        place: line.place,
        span,
        message: `${line.name} keeps ${textAt(line.text, span)}, which may have to change.`,
      })),
      ...spelledOut(subject, ledger.oldValues, slip),
      ...limitsCrossed(subject, ledger.changes, slip),
      ...(stop ? [] : answerDoubts(subject, reachesAnswer)),
    ],
    stale: {
      carried,
      alone:
        ledger.edits.length > 0
          ? [...new Set([...notedValues(ledger.oldValues.slice(0, 1)), ...carried])]
          : [],
    },
  };
}

function inReadingOrder(a: Spot, b: Spot): number {
  return a.line.step - b.line.step || a.span.start - b.span.start;
}

function notedValues(values: readonly Written[]): string[] {
  return [...new Set(values.map(writtenText))].slice(0, MOST_NOTED);
}

/** The fix rewrites only digits. */
function spelledOut(subject: Subject, oldValues: readonly Written[], slip: Slip): Doubt[] {
  const values = new Set(oldValues.map((old) => valueOf(old).valueOf()));
  const doubts: Doubt[] = [];
  mentionsOf(subject).steps.forEach((mentions, step) => {
    for (const { value, span } of step >= slip.step ? mentions : []) {
      const word = values.has(value) ? textAt(textOf(subject, step), span) : '';
      if (/^[a-z]/i.test(word))
        doubts.push({
          place: step,
          span,
          message: `Step ${step + 1} has "${word}" in words, which the fix leaves.`,
        });
    }
  });
  return doubts;
}

/** A number that no calculation takes in is there to be compared with, as the price from which shipping is free. */
const limitsOf = shared((subject): number[] => {
  const { problem, steps } = mentionsOf(subject);
  const values = new Set<number>();
  for (const mentions of [problem, ...steps]) for (const { value } of mentions) values.add(value);
  const operands = operandsOf(subject);
  return [...values].filter((value) => value > 1 && !operands.has(value));
});

function limitsCrossed(subject: Subject, changes: readonly Change[], { step, edits }: Slip): Doubt[] {
  const olds = changes.map(({ from }) => valueOf(from).valueOf());
  const news = changes.map(({ to }) => valueOf(to).valueOf());
  const ascending = (pick: (a: number, b: number) => number): number[] =>
    olds.map((old, index) => pick(old, news[index] ?? old)).sort((a, b) => a - b);
  const [lows, highs, own] = [ascending(Math.min), ascending(Math.max), new Set(olds)];
  // A value lies between an old and a new one if more of these ranges begin by it than end before it.
  const limit = limitsOf(subject).find(
    (value) =>
      !own.has(value) && countWhile(lows, (low) => low <= value) > countWhile(highs, (high) => high < value),
  );
  if (limit === undefined) return [];
  const message = `A changed value would pass ${limit}, and what the trace concludes may rest on which is larger.`;
  return edits.slice(0, 1).map(({ span }) => ({ place: step, span, message }));
}

/** A verdict or a choice may rest on a number without repeating it. */
function answerDoubts(subject: Subject, isReached: boolean): Doubt[] {
  const answer = answerOf(subject);
  if (!answer || (optionsOf(subject).length === 0 && (isReached || /\d/.test(answer.text)))) return [];
  return [{ place: answer.place, span: answer.span, message: 'The answer may rest on the old value.' }];
}
