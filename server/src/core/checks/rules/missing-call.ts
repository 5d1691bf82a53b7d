import { REPLAYED_STEP } from '../../../protocol/vocabulary';
import { brief } from '../../text/brief';
import { mismatchOf } from '../calls/expected-calls';
import { hasFailed, isSameTool, madeCalls } from '../calls/made-calls';
import { runFinding, valueText } from '../calls/report';
import type { Check, Rule } from '../report/check';

const rule: Rule = {
  id: 'missing-call',
  title: 'Leaves out an expected call',
  severity: 'error',
  usesReference: true,
  summary: 'The run never makes a call that the record expects, and that changes something.',
  example: {
    problem: 'Refund order A7.',
    expectedCalls: [{ name: 'refund', arguments: { order: 'A7' } }],
    steps: ['Your refund is on its way.'],
  },
};

const MOST_NAMED = 5;

export const missingCall: Check = {
  rule,
  run(subject) {
    const [first, ...others] = mismatchOf(subject).missing;
    if (!first || subject.ending?.reason === REPLAYED_STEP) return { findings: [], signals: [] };
    const name = brief(first.name);
    const names = [...new Set(others.map((each) => brief(each.name)))].slice(0, MOST_NAMED).join(', ');
    const also = others.length > 0 ? ` It lacks ${others.length} more, to ${names}.` : '';
    const lastTry = madeCalls(subject).findLast(({ call }) => isSameTool(call.name, first.name));
    const finding = runFinding(rule, subject, `missing call to ${name}`, {
      title: lastTry && hasFailed(lastTry) ? `Never gets ${name} to work` : `Leaves out a call to ${name}`,
      message: `The run lacks the expected call ${name}(${valueText(first.arguments, 240)}).${also}`,
      directive: `Find where the model passed it over, and say in the prompt when ${name} must be called.`,
    });
    return { findings: [finding], signals: [] };
  },
};
