import { exampleLines, RULES, type ListedRule } from '../server/src/core/verdict/rules';

const INTRODUCTION = `# Rules

<!-- Written by \`npm run generate\`. Edit the rules in server/src/core/checks/rules/ instead. -->

An \`error\` is a proof that a claim is false. A claim that the trace only tries, supposes or denies is not reported, and
one that it later corrects drops to \`info\`. A \`warning\` is the scorer's doubt, and \`info\` marks waste or style. What a
check suspects but cannot prove, such as a number from nowhere or a given that is never used, is no finding: the
built-in model weighs it, and the hover names it. The rules that read words read English.`;

/** The text of docs/rules.md. */
export function rulesPage(): string {
  const items = RULES.map(({ id, severity, summary, example }) => {
    const name = example ? `[\`${id}\`](#${id})` : `\`${id}\``;
    return `- ${name} (${severity}): ${summary}`;
  });
  return `${[INTRODUCTION, items.join('\n'), ...RULES.filter(({ example }) => example).map(section)].join('\n\n')}\n`;
}

function section(rule: ListedRule): string {
  return [`## ${rule.id}`, '', rule.summary, '', '```text', ...exampleLines(rule), '```'].join('\n');
}
