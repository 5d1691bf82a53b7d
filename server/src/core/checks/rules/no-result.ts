import { brief } from '../../text/brief';
import { madeCalls, wordsOfName, type MadeCall } from '../calls/made-calls';
import { callFinding } from '../calls/report';
import type { Check, Rule } from '../report/check';

const rule: Rule = {
  id: 'no-result',
  title: 'Gets no result for a call',
  severity: 'info',
  summary: 'The log holds no result for a call. That may be the fault of the log, or of what ran the tools.',
  example: {
    problem: 'Refund order A7.',
    calls: [['refund', '{"order": "A7"}', null]],
    steps: ['Your refund is on its way.'],
  },
};

const ENDS_THE_RUN =
  /^(?:finish|final|submit|done|complete|completion|end|terminate|answer|transfer|handoff)$/;

export const noResult: Check = {
  rule,
  run(subject) {
    const calls = madeCalls(subject);
    const open = calls.filter(({ call }) => call.result === null);
    const lastWords = subject.steps.findLastIndex(({ call }) => !call || call.result !== null);
    const goesOn = ({ step }: MadeCall): boolean => step < lastWords;
    const isOwed = (made: MadeCall): boolean =>
      goesOn(made) || !wordsOfName(made.call.name).some((word) => ENDS_THE_RUN.test(word));
    // A single reply ends at its calls, and a log that keeps no results needs telling once.
    const reported = open.length === calls.length ? open.filter(goesOn).slice(0, 1) : open.filter(isOwed);
    const findings = reported.map((made) =>
      callFinding(rule, made, {
        message: `${brief(made.call.name)} has no result${goesOn(made) ? ', yet the run goes on' : ': the run ends first'}.`,
        directive: 'See whether the tool ran, and whether the model was given its result.',
      }),
    );
    return { findings, signals: [] };
  },
};
