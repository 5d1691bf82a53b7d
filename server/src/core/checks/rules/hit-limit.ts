import { counted } from '../../../protocol/figures';
import { brief } from '../../text/brief';
import { madeCalls } from '../calls/made-calls';
import { runFinding } from '../calls/report';
import type { Check, Rule } from '../report/check';

const rule: Rule = {
  id: 'hit-limit',
  title: 'Cut off by a limit on steps, tokens, time or cost',
  severity: 'warning',
  summary: 'The log says that a run with tools was stopped by a limit on its steps, tokens, time or cost.',
  example: {
    problem: 'Where is order A7?',
    calls: [['find_order', '{"order": "A1"}', '[]']],
    ending: { reason: 'max_steps', isLimit: true },
    steps: [],
  },
};

export const hitLimit: Check = {
  rule,
  run(subject) {
    const { ending } = subject;
    const calls = ending?.isLimit ? madeCalls(subject).length : 0;
    if (!ending || calls === 0) return { findings: [], signals: [] };
    const finding = runFinding(rule, subject, 'stopped by a limit', {
      message: `The run was stopped by a limit (${brief(ending.reason)}) after ${counted(calls, 'call')}.`,
      directive: 'Look for calls that brought nothing. If there are none, raise the limit.',
    });
    return { findings: [finding], signals: [] };
  },
};
