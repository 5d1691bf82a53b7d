import { Option, type Command } from 'commander';
import { RULE_IDS } from '../../../core/verdict/rules';
import { counted } from '../../../protocol/figures';
import { dismiss, restore, type FindingReport } from '../../library/index';
import { forceOption, mapOption, type ReadFlags } from '../options/common';
import { addScorerOptions, engineFor, type ScorerFlags } from '../options/scorer';
import { failures } from '../run/failures';
import { findSources, STDIN } from '../run/sources';
import { tell } from '../terminal/output';

interface DismissFlags extends Omit<ReadFlags, 'format'>, ScorerFlags {
  readonly all?: true;
  readonly rule?: string;
  readonly fingerprint?: string;
  readonly undo?: true;
}

export function addDismiss(program: Command): void {
  const command = program
    .command('dismiss')
    .description('hide findings for good, or make a baseline for CI')
    .argument('<path...>', 'files, folders or globs')
    .addOption(
      new Option('--all', 'every finding that the files have now').conflicts(['rule', 'fingerprint']),
    )
    .addOption(new Option('--rule <rule>', 'the findings of one rule').choices(RULE_IDS))
    .option('--fingerprint <fingerprint>', 'one finding, as the JSON report names it')
    .option('--undo', 'bring those findings back')
    .addOption(mapOption)
    .addOption(forceOption);
  addScorerOptions(command).action(dismissFindings);
}

async function dismissFindings(paths: string[], flags: DismissFlags): Promise<void> {
  const { all, rule, fingerprint, undo, map, force } = flags;
  if ((all ?? rule ?? fingerprint) === undefined) throw new Error('Give --all, --rule or --fingerprint.');
  if (paths.includes(STDIN)) throw new Error('dismiss needs a file, beside which to keep its list.');
  const isChosen = (finding: FindingReport): boolean =>
    (rule ?? finding.rule) === finding.rule && (fingerprint ?? finding.fingerprint) === finding.fingerprint;
  const engine = engineFor(flags);
  const counts = new Map<string, number>();
  for (const { path, name } of await findSources(paths, map)) {
    const chosen: FindingReport[] = [];
    for await (const trace of failures.sift(engine.checkFile(path, { map, force, name })))
      for (const finding of undo ? trace.dismissed : trace.findings)
        if (isChosen(finding)) chosen.push(finding);
    if (chosen.length === 0) continue;
    const list = await (undo ? restore : dismiss)(path, chosen);
    counts.set(list, (counts.get(list) ?? 0) + chosen.length);
  }
  for (const [list, count] of counts)
    tell(`${undo ? 'Restored' : 'Dismissed'} ${counted(count, 'finding')} in ${list}.`);
  if (counts.size > 0) return;
  if (fingerprint !== undefined)
    throw new Error(`No ${undo ? 'dismissed' : 'open'} finding has that fingerprint.`);
  tell(`There is no such finding to ${undo ? 'restore' : 'dismiss'}.`);
}
