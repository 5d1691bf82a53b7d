import { RULES, type ListedRule } from '../server/src/core/verdict/rules';
import { rateOf, readVerdicts, type Verdict } from './ecosystem/verdicts';

/** The files of the public data's real/ and agents/. */
const REAL_FILE = /^(?:code|contest|everyday|finance|languages|science|tau-.*|agentprocessbench-.*)$/;

const INTRODUCTION = `# Rules

<!-- Written by \`npm run generate\`. Edit the rules in server/src/core/checks/rules/ instead. -->

An \`error\` proves a claim false. One that the trace only tries, supposes or denies is not reported, and a
[harmless one](checking.md#what-the-checks-can-prove) drops to \`info\`. What a check only suspects, such as a number
from nowhere, is no finding: the built-in model weighs it, and the hover names it. The rules that read words read English.

A rule is an \`error\` only while 19 in 20 of its findings are true and matter, and a \`warning\` at 3 in 5. "Real" counts such
findings in a sample from real traces, and "training" from the model outputs in the training data. The verdicts are model-labelled,
and the rules were mended on those samples, which flatters them: see the [figure for unread traces](accuracy.md#real-traces).
\`steplint explain RULE\` shows an example, with the advice and the fix.

| Rule | Severity | Right | Reports |
|---|---|---|---|`;

/** The text of docs/rules.md. */
export function rulesPage(): string {
  const verdicts = readVerdicts();
  const rows = RULES.map(
    (rule) => `| \`${rule.id}\` | ${rule.severity} | ${ratesOf(rule, verdicts)} | ${rule.summary} |`,
  );
  return `${[INTRODUCTION, ...rows].join('\n')}\n`;
}

function ratesOf({ id, severity }: ListedRule, verdicts: readonly Verdict[]): string {
  const rates = Object.entries({ real: true, training: false }).flatMap(([name, isReal]) => {
    const { real, judged } = rateOf(
      verdicts.filter(({ file }) => REAL_FILE.test(file) === isReal),
      id,
      severity,
    );
    return judged > 0 ? `${name} ${real}/${judged}` : [];
  });
  return rates.join(', ') || '–';
}
