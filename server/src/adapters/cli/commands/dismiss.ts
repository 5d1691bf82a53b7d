import { Option, type Command } from 'commander';
import { counted } from '../../../protocol/figures';
import type { FindingReport } from '../../../protocol/report';
import type { FieldMap } from '../../../workspace/config';
import { dismiss, restore } from '../../../workspace/dismissals';
import { RULE_IDS } from '../../../core/verdict/rules';
import { forceOption, mapOption } from '../options';
import { tell } from '../output';
import { addScorerOptions, engineFor, type ScorerFlags } from '../scorer-options';
import { findSources, STDIN } from '../sources';
import { Tally } from '../tally';

interface DismissFlags extends ScorerFlags {
  readonly all?: true;
  readonly rule?: string;
  readonly fingerprint?: string;
  readonly undo?: true;
  readonly map?: FieldMap;
  readonly force?: true;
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
    .addOption(mapOption())
    .addOption(forceOption());
  addScorerOptions(command).action(dismissFindings);
}

async function dismissFindings(paths: string[], flags: DismissFlags): Promise<void> {
  const { all, rule, fingerprint, undo } = flags;
  if ((all ?? rule ?? fingerprint) === undefined) throw new Error('Give --all, --rule or --fingerprint.');
  if (paths.includes(STDIN)) throw new Error('dismiss needs a file, beside which to keep its list.');
  const isChosen = (finding: FindingReport): boolean =>
    (rule ?? finding.rule) === finding.rule && (fingerprint ?? finding.fingerprint) === finding.fingerprint;
  const engine = engineFor(flags);
  const tally = new Tally();
  const { sources, problems } = await findSources(paths, flags.map);
  for (const problem of problems) tally.addProblem(problem);
  const counts = new Map<string, number>();
  for (const { path, name } of sources) {
    const chosen: FindingReport[] = [];
    for await (const item of engine.checkFile(path, { map: flags.map, force: flags.force, name })) {
      if ('problem' in item) tally.addProblem(item.problem);
      else chosen.push(...item.trace[undo ? 'dismissed' : 'findings'].filter(isChosen));
    }
    if (chosen.length === 0) continue;
    const list = await (undo ? restore : dismiss)(path, chosen);
    counts.set(list, (counts.get(list) ?? 0) + chosen.length);
  }
  for (const [list, count] of counts)
    tell(`${undo ? 'Restored' : 'Dismissed'} ${counted(count, 'finding')} in ${list}.`);
  if (counts.size === 0) {
    if (fingerprint !== undefined)
      throw new Error(`No ${undo ? 'dismissed' : 'open'} finding has that fingerprint.`);
    tell(`There is no such finding to ${undo ? 'restore' : 'dismiss'}.`);
  }
  process.exitCode = tally.exitStatus('never');
}
