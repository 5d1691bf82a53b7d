import { counted } from '../../../protocol/figures';
import { brief } from '../../text/brief';
import type { Finding } from '../../trace/finding';
import { hasFailed, madeCalls, wordsOfName, type MadeCall } from '../calls/made-calls';
import { callFinding } from '../calls/report';
import type { Check, Rule } from '../report/check';

const rule: Rule = {
  id: 'call-loop',
  title: 'Makes the same calls in circles',
  severity: 'warning',
  summary:
    'Call after call repeats an earlier one and gets the same result. It is `info` if the run gets out.',
  example: {
    problem: 'Where is order A7?',
    calls: Array.from({ length: 3 }, () => ['find_order', '{"order": "A1"}', '[]']),
    steps: [],
  },
};

interface Repeat {
  readonly made: MadeCall;
  readonly first: MadeCall;
  readonly times: number;
}

/** A second look is a check, so a loop needs a third, or a whole round of second looks. */
const TIMES_IN_A_LOOP = 3;
const LONGEST_RECHECK = 3;
const OF_A_JOB = /^(?:job|task|build|run|progress|output|status)$/;
const UNDER_WAY = /\b(?:running|queued|in.progress)\b/i;
const LONGEST_STATUS = 300;

export const callLoop: Check = {
  rule,
  run(subject) {
    const seen = new Map<string, Repeat>();
    const findings: Finding[] = [];
    const repeats: Repeat[] = [];
    for (const made of madeCalls(subject).filter(({ call }) => call.result !== null)) {
      // A new request is a reason to look again.
      if (made.asked !== null) seen.clear();
      const before = seen.get(made.key);
      const isOld =
        before && !isWaiting(made) && before.made.call.result?.text.text === made.call.result?.text.text;
      const repeat = isOld ? { made, first: before.first, times: before.times + 1 } : null;
      seen.set(made.key, repeat ?? { made, first: made, times: 1 });
      if (repeat) repeats.push(repeat);
      else findings.push(...loopOf(repeats.splice(0), 'info'));
    }
    return { findings: [...findings, ...loopOf(repeats, rule.severity)], signals: [] };
  },
};

/** Asking again is how one waits for a job. */
function isWaiting({ call }: MadeCall): boolean {
  const said = call.result?.text.text ?? '';
  const words = wordsOfName(call.name);
  return (
    words.some((word) => /^(?:wait|sleep|poll)$/.test(word)) ||
    (said.length < LONGEST_STATUS && UNDER_WAY.test(said) && words.some((word) => OF_A_JOB.test(word)))
  );
}

function loopOf(repeats: readonly Repeat[], severity: Finding['severity']): Finding[] {
  const [start] = repeats;
  const goesRound = repeats.length > 1 && repeats.some(({ times }) => times >= TIMES_IN_A_LOOP);
  // `repeated-call` speaks for failures.
  if (!start || repeats.some(({ made }) => hasFailed(made))) return [];
  if (!goesRound && repeats.length <= LONGEST_RECHECK) return [];
  const words = {
    severity,
    title: `Calls ${brief(start.made.call.name)} in circles`,
    message: `The run goes in circles from here: ${counted(repeats.length, 'call')} in a row get only what it has had since step ${start.first.step + 1}.`,
    directive: 'Say in the prompt what to do when a tool brings nothing new, and when to stop.',
  };
  return [callFinding(rule, start.made, words)];
}
