import { brief } from '../../text/brief';
import type { Tool } from '../../trace/trace';
import { byItsCost } from '../calls/bad-call';
import { declarationOf, hasSucceeded, madeCalls, type MadeCall } from '../calls/made-calls';
import { argumentName, callFinding } from '../calls/report';
import { breachOf, type Breach } from '../calls/schema';
import type { Check, Rule } from '../report/check';

const rule: Rule = {
  id: 'invalid-arguments',
  title: 'Writes invalid arguments',
  severity: 'error',
  summary: "A call's arguments are not JSON, or break the tool's declared schema.",
  example: {
    problem: 'Refund order A7.',
    tools: { refund: { type: 'object', required: ['order'] } },
    calls: [['refund', '{"id": "A7"}', 'Error: bad request']],
    steps: [],
  },
};

export const invalidArguments: Check = {
  rule,
  run(subject) {
    const nextSuccess = new Map<string, MadeCall>();
    const findings = madeCalls(subject)
      .toReversed()
      .flatMap((made) => {
        const { name, isFreeText } = made.call;
        const breach = isFreeText ? null : faultOf(made, declarationOf(name, subject.tools));
        if (hasSucceeded(made) && !breach) nextSuccess.set(name, made);
        if (!breach) return [];
        const words = {
          title: `Calls ${brief(name)} with invalid ${argumentName(breach.path) || 'arguments'}`,
          message: `In ${brief(name)}, ${breach.text}.`,
          directive:
            "Show a well-formed call in the tool's description, or turn on the vendor's strict mode.",
        };
        return byItsCost(callFinding(rule, made, words, breach.path), made, nextSuccess.get(name));
      });
    return { findings, signals: [] };
  },
};

function faultOf({ given }: MadeCall, tool: Tool | undefined): Breach | null {
  if (given === undefined) return { path: [], text: 'the arguments are not JSON' };
  return tool ? breachOf(given, tool) : null;
}
