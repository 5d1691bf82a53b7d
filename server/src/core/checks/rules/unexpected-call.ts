import { counted } from '../../../protocol/figures';
import { brief } from '../../text/brief';
import type { Finding } from '../../trace/finding';
import type { Difference } from '../calls/differences';
import { mismatchOf, type Mismatch } from '../calls/expected-calls';
import { argumentName, callFinding, pathText, valueText } from '../calls/report';
import type { Check, Rule } from '../report/check';

const rule: Rule = {
  id: 'unexpected-call',
  title: 'Makes a call that is not expected',
  severity: 'error',
  usesReference: true,
  summary: 'A call that changes something is not among those that the record expects.',
  example: {
    problem: 'Refund order A7.',
    calls: [['refund', '{"order": "A1"}', 'done']],
    expectedCalls: [{ name: 'refund', arguments: { order: 'A7' } }],
    steps: [],
  },
};

export const unexpectedCall: Check = {
  rule,
  run: (subject) => ({ findings: mismatchOf(subject).unexpected.map(findingOf), signals: [] }),
};

function findingOf({ made, differences }: Mismatch['unexpected'][number]): Finding {
  const name = brief(made.call.name);
  const [first, ...others] = differences ?? [];
  if (!first) {
    return callFinding(rule, made, {
      title: `Calls ${name} when it should not`,
      message: `This call to ${name} is not among the expected ones.`,
      directive: `Say in the prompt when ${name} must not be called.`,
    });
  }
  const paths = others.slice(0, 3).map(({ path }) => pathText(path));
  const more = others.length > paths.length ? ` and ${counted(others.length - paths.length, 'other')}` : '';
  const also = others.length > 0 ? ` Also different: ${paths.join(', ')}${more}.` : '';
  const argument = pathText(first.path) || 'the input';
  const kind = argumentName(first.path);
  const words = {
    title: `Calls ${name} with the wrong ${kind || 'input'}`,
    message: `In ${name}, ${argument} ${contrast(first)}.${also}`,
    directive: `Find where the model got ${kind || argument} from, and say in the prompt how to choose it.`,
  };
  return callFinding(rule, made, words, first.path);
}

function contrast({ given, expected }: Difference): string {
  const longest = typeof expected === 'object' ? 240 : undefined;
  const was = given === undefined ? 'left out' : valueText(given, longest);
  return `is ${was}, where ${valueText(expected, longest)} is expected`;
}
