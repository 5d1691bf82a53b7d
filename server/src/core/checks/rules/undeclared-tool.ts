import { brief } from '../../text/brief';
import { byItsCost } from '../calls/bad-call';
import { bareName, hasSucceeded, isSameTool, madeCalls, type MadeCall } from '../calls/made-calls';
import { callFinding } from '../calls/report';
import type { Check, Rule } from '../report/check';

const rule: Rule = {
  id: 'undeclared-tool',
  title: 'Calls a tool that it was not offered',
  severity: 'error',
  summary: 'The model calls a tool that it was not offered.',
  example: {
    problem: 'Refund order A7.',
    tools: { refund: null },
    calls: [['pay_back', '{"order": "A7"}', 'Error: no such tool']],
    steps: [],
  },
};

export const undeclaredTool: Check = {
  rule,
  run(subject) {
    const names = subject.tools?.map(({ name }) => name);
    if (!names) return { findings: [], signals: [] };
    const calls = madeCalls(subject);
    const isDeclared = ({ call }: MadeCall): boolean => names.some((name) => covers(name, call.name));
    const told = new Set<string>();
    const findings = calls.flatMap((made, index) => {
      const { name } = made.call;
      // A tool that works is there, though the log does not list it. Once is enough to say so.
      if (isDeclared(made) || (hasSucceeded(made) && told.has(name))) return [];
      told.add(name);
      const next = calls[index + 1];
      const finding = callFinding(rule, made, {
        title: `Calls ${brief(name)}, which it was not offered`,
        message: `${brief(name)} is not among the declared tools: ${brief(names.join(', '), 200)}.`,
        directive: 'Declare the tool, or take what suggests it out of the prompt.',
      });
      const isMended = next && isDeclared(next) && hasSucceeded(next);
      return byItsCost(finding, made, isMended ? next : undefined);
    });
    return { findings, signals: [] };
  },
};

/** A vendor's own tool is declared with a version, as `web_search_preview` is, and a server's tools by its name alone. */
function covers(declared: string, called: string): boolean {
  const unversioned = declared.replace(/(?:_use)?(?:_preview|[_\d]{8,})+$/, '');
  return (
    isSameTool(declared, called) ||
    unversioned === bareName(called) ||
    called.split(/__|[./:]/).includes(declared)
  );
}
