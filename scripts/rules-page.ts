import { gatherEvidence } from '../server/src/core/checks/evidence';
import { passageAt } from '../server/src/core/trace/edits';
import { exampleOf, RULES, type ListedRule } from '../server/src/core/verdict/rules';

const INTRODUCTION = `# Rules

<!-- Written by \`npm run generate\`. Edit the rules in server/src/core/checks/rules/ instead. -->

An \`error\` is a proof that a claim is false. A claim that the trace only tries, supposes or denies is not reported, and
one that it later corrects drops to \`info\`. A \`warning\` is the scorer's doubt, and \`info\` marks waste or style. What a
check suspects but cannot prove, such as a number from nowhere or a given that is never used, is no finding: the
built-in model weighs it, and the hover names it. The rules that read words read English.

Each example gives only the step that is reported. \`steplint explain RULE\` shows the whole trace, with the advice and
the fix.`;

/** The text of docs/rules.md. */
export function rulesPage(): string {
  return `${[INTRODUCTION, ...RULES.flatMap(section)].join('\n\n')}\n`;
}

function section({ id, severity, summary, example }: ListedRule): string[] {
  const head = [`## ${id}`, `\`${severity}\`: ${summary}`];
  if (!example) return head;
  const reasoning = exampleOf(example);
  const finding = gatherEvidence(reasoning).findings.find(({ rule }) => rule === id);
  const step = finding && passageAt(reasoning, finding.place);
  if (!finding || !step) throw new Error(`The example of ${id} does not raise it on a step.`);
  const lines = [`Problem: ${example.problem}`, `Step: ${step.text}`, `      ^ ${finding.message}`];
  return [...head, ['```text', ...lines, '```'].join('\n')];
}
