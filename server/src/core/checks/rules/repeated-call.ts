import { brief } from '../../text/brief';
import type { Finding } from '../../trace/finding';
import { hasFailed, madeCalls, type MadeCall } from '../calls/made-calls';
import { isReadOnly } from '../calls/read-only';
import { callFinding } from '../calls/report';
import type { Check, Rule } from '../report/check';

const rule: Rule = {
  id: 'repeated-call',
  title: 'Repeats a failed call',
  severity: 'warning',
  summary: 'A call that failed is made again, with nothing changed, and fails in the same way.',
  example: {
    problem: 'Refund order A7.',
    calls: [
      ['refund', '{"order": "A1"}', 'Error: no such order'],
      ['refund', '{"order": "A1"}', 'Error: no such order'],
    ],
    steps: [],
  },
};

/** Trying again is then what one should do, a few times. */
const PASSING_ERROR =
  /time[d ]*out|rate.?limit|too many requests|temporar|try again|unavailable|overloaded|connection|\b(?:429|50[0234])\b/i;
const ASKS_FOR_ANOTHER_TRY = /\bretry\b|\b(?:try|run)\b[^.!?\n]{0,20}\b(?:again|now|once more)\b/i;
const MOST_TRIES_OF_A_PASSING_ERROR = 3;
const READ_LENGTH = 400;

export const repeatedCall: Check = {
  rule,
  run(subject) {
    const failures = new Map<string, { first: MadeCall; tries: number }>();
    const done = new Set<string>();
    const findings: Finding[] = [];
    for (const made of madeCalls(subject)) {
      const error = made.call.result?.text.text ?? '';
      if (ASKS_FOR_ANOTHER_TRY.test(made.asked ?? '')) failures.clear();
      if (!hasFailed(made)) {
        // After a new edit, say, the same test may well pass.
        if (failures.size > 0 && !done.has(made.key) && !isReadOnly(made.call.name, subject))
          failures.clear();
        done.add(made.key);
        continue;
      }
      const before = failures.get(made.key);
      const failure = before?.first.call.result?.text.text === error ? before : { first: made, tries: 0 };
      failures.set(made.key, failure);
      const allowed = PASSING_ERROR.test(error.slice(0, READ_LENGTH)) ? MOST_TRIES_OF_A_PASSING_ERROR : 1;
      if (failure.tries++ !== allowed) continue;
      findings.push(
        callFinding(rule, made, {
          title: `Repeats a failed call to ${brief(made.call.name)}`,
          message: `This repeats step ${failure.first.step + 1} unchanged, and fails as it did: ${brief(error)}`,
          directive:
            'Have the error say what to do instead, or tell the model never to repeat a failed call.',
        }),
      );
    }
    return { findings, signals: [] };
  },
};
