import { textAt } from '../../text/span';
import { writtenIn } from '../carry/changes';
import { scriptOf } from '../carry/script';
import { staleSpots, type StaleSpot } from '../carry/stale';
import type { Check, Rule } from '../report/check';
import { shared } from '../subject/subject';

const rule: Rule = {
  id: 'stale-value',
  title: 'Keeps a value that was corrected',
  severity: 'warning',
  summary: 'A step still holds a value that a fix replaced before it had to stop.',
  example: {
    problem: 'A crate holds 6 trays of 14 figs. 9 are removed. How many remain?',
    steps: ['That makes 6 * 14 = 84 figs. [steplint: recheck 77]', 'Removing nine leaves 77.'],
  },
};

const MOST_NOTES = 20;

/** For each note that a fix left, the places from its step on that hold its values. */
export const leftBehind = shared((subject): { note: number; spots: StaleSpot[] }[] =>
  subject.recheckNotes.slice(0, MOST_NOTES).map(({ step, values }) => ({
    note: step,
    spots: staleSpots(
      scriptOf(subject).filter((line) => line.step >= step),
      values.flatMap((value) => writtenIn(value) ?? []),
    ),
  })),
);

export const staleValue: Check = {
  rule,
  run: (subject) => ({
    findings: leftBehind(subject).flatMap(({ note, spots }) =>
      spots.slice(0, 1).map(({ line, span }) => ({
        rule: rule.id,
        severity: rule.severity,
        place: line.place,
        span,
        message: `${textAt(line.text, span)} is from before the fix in step ${note + 1}, which did not reach it.`,
        directive: `Work this out again, then delete the note in step ${note + 1}.`,
        fix: null,
      })),
    ),
    signals: [],
  }),
};
