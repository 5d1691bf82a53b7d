import { Argument, type Command } from 'commander';
import { CONFIG_NAME } from '../../../protocol/config-name';
import { exampleLines, RULE_IDS, RULES, type ListedRule } from '../../../core/verdict/rules';
import { formatOption } from '../options/common';
import { colours, print } from '../terminal/output';
import { jsonLine } from '../printers/json';
import { wrap } from '../terminal/text';

const COLUMNS = 100;

export function addExplain(program: Command): void {
  program
    .command('explain')
    .description('say what a rule reports, with an example; without a rule, list them')
    .addArgument(new Argument('[rule]').choices(RULE_IDS))
    .addOption(formatOption())
    .action(explain);
}

async function explain(id: string | undefined, { format }: { readonly format: string }): Promise<void> {
  const rules = RULES.filter((rule) => (id ?? rule.id) === rule.id);
  if (format === 'json') return print(jsonLine({ schema: 1, rules }));
  const lines = rules.flatMap(id === undefined ? summaryLines : fullLines);
  return print(`${lines.join('\n')}\n`);
}

function summaryLines({ id, severity, summary }: ListedRule): string[] {
  return [`${colours.bold(id)} (${severity})`, ...wrap(summary, COLUMNS).map((line) => `  ${line}`)];
}

function fullLines(rule: ListedRule): string[] {
  const example = exampleLines(rule).map((line) => `  ${line}`);
  return [
    ...summaryLines(rule),
    ...(example.length > 0 ? ['', ...example] : []),
    '',
    `To change its level, put "rules": { "${rule.id}": "off" } in ${CONFIG_NAME}, or "info", "warning" or "error".`,
  ];
}
