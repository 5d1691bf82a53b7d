import { appendFileSync, existsSync } from 'node:fs';
import path from 'node:path';
import { Command, InvalidArgumentError, Option } from 'commander';
import { globSync } from 'tinyglobby';
import { reasonOf } from '../../server/src/core/errors';
import type { Severity } from '../../server/src/protocol/report';
import { readJsonLines } from '../../server/training/data-files';
import { buildOf, CACHE, ROOT } from './engine';
import { disagreementsOf, inBrief, inFull, missingFrom, sampleOf, sightingsOf } from './listings';
import { MOST_CONTEXT, nameOf, PARTS, resultsOf, type Part, type Result } from './results';
import { filesTable, rulesTable } from './tables';
import { asShownIn, GRAVEST_FIRST, OPINIONS, readVerdicts, writeVerdicts, type Verdict } from './verdicts';

interface Options extends Partial<Record<Verdict['opinion'], readonly string[]>> {
  readonly data: string;
  readonly part: Part;
  readonly rule?: readonly string[];
  readonly severity?: Severity;
  readonly at?: string;
  readonly since?: string;
  readonly sample?: number;
  readonly seed: string;
  readonly context: number;
  readonly judged?: true;
  readonly grades?: true;
  readonly save?: true;
}

/** What samples have shown, so that a verdict needs no second run. */
const SAMPLED = path.join(CACHE, 'sampled.jsonl');

const list = (text: string): string[] => text.split(/[\s,]+/).filter(Boolean);

const command = new Command('npm run ecosystem --')
  .description('Measures the rules on real traces.')
  .argument('[files...]', 'paths of JSON data, or names such as finance or agents; by default all of real/')
  .option('--data <folder>', 'where names are looked for', path.join(ROOT, '../shared/data'))
  .addOption(new Option('--part <part>', 'a third is held out, by id').choices(PARTS).default('read'))
  .option('--rule <rules>', 'only these rules, with commas between', list)
  .addOption(new Option('--severity <severity>', 'only such findings').choices(GRAVEST_FIRST))
  .option('--at <commit>', 'measure a commit instead of the working tree')
  .option('--since <commit>', 'list the findings that came (+) and went (-)')
  .option('--sample <size>', 'show findings that have no verdict; with --since, only new ones', count)
  .option('--seed <seed>', 'of the sample', '1')
  .option('--context <characters>', `on either side of a finding, up to ${MOST_CONTEXT}`, count, 300)
  .option('--judged', 'sample findings that have a verdict too')
  .option('--grades', "list the traces whose outcome is not the source's grade")
  .option('--real <fingerprints>', 'keep a verdict on sampled findings: true, and it matters', list)
  .option('--minor <fingerprints>', 'likewise: true, but not worth its severity', list)
  .option('--false <fingerprints>', 'likewise: a false alarm', list)
  .option('--save', 'record how the judged findings of these files and rules are shown now')
  .action((names: string[], options: Options) =>
    OPINIONS.some((opinion) => options[opinion]) ? keepVerdicts(options) : measure(names, options),
  );

async function measure(names: readonly string[], options: Options): Promise<void> {
  const files = (names.length > 0 ? names : ['real']).flatMap((name) => filesNamed(name, options.data));
  const results = await resultsAt(options.at, files, options);
  const kept = readVerdicts().filter(({ rule }) => options.rule?.includes(rule) ?? true);
  const verdicts = asShownIn(results, kept);
  if (options.save) {
    if (options.severity) throw new Error('--save needs the findings of every severity.');
    // A finding of the other part is not gone merely because it was not looked for.
    if (options.part !== 'read') throw new Error('--save is for the read part, which the verdicts are on.');
    writeVerdicts([...kept, ...verdicts]);
  }
  const now = sightingsOf(results);
  const then = options.since === undefined ? [] : sightingsOf(await resultsAt(options.since, files, options));
  const came = missingFrom(then, now);
  if (options.sample !== undefined) {
    const judged = new Set(options.judged ? [] : kept.map(({ fingerprint }) => fingerprint));
    const open = came.filter(({ fingerprint }) => !judged.has(fingerprint));
    for (const sighting of sampleOf(open, options.sample, options.seed)) {
      const { rule, fingerprint, severity, trace } = sighting;
      console.log(inFull(sighting, options.context));
      if (options.part === 'read')
        appendFileSync(SAMPLED, `${JSON.stringify({ rule, fingerprint, severity, file: trace.file })}\n`);
    }
    return;
  }
  console.log(`${filesTable(results)}\n\n${rulesTable(results, verdicts)}\n`);
  if (options.grades) console.log(disagreementsOf(results).join('\n'));
  if (options.since === undefined) return;
  for (const sighting of came) console.log(`+ ${inBrief(sighting, kept)}`);
  for (const sighting of missingFrom(now, then)) console.log(`- ${inBrief(sighting, kept)}`);
}

async function resultsAt(commit: string | undefined, files: string[], options: Options): Promise<Result[]> {
  const isWanted = ({ rule, severity }: Result['findings'][number]): boolean =>
    (options.rule?.includes(rule) ?? true) && (options.severity ?? severity) === severity;
  const build = await buildOf(commit);
  const results: Result[][] = [];
  for (const file of files) results.push(await resultsOf(build, file, options.part));
  return results.flat().map((result) => ({ ...result, findings: result.findings.filter(isWanted) }));
}

/** A name stands for the data file of that name, or for those in the folder of that name. */
function filesNamed(name: string, data: string): string[] {
  if (name.includes('.') && existsSync(name)) return [name];
  const found = globSync('*/*.{json,jsonl}{,.gz}', { cwd: data, absolute: true }).filter(
    (file) => nameOf(file) === name || path.basename(path.dirname(file)) === name,
  );
  if (found.length === 0) throw new Error(`${data} has no data named "${name}". Give a path, or --data.`);
  return found.sort();
}

/** A fingerprint may be given by its first characters. */
function keepVerdicts(options: Options): void {
  const sampled = existsSync(SAMPLED) ? readJsonLines<Omit<Verdict, 'opinion'>>(SAMPLED) : [];
  const given = OPINIONS.flatMap((opinion) =>
    (options[opinion] ?? []).map((start) => {
      const matches = sampled.filter(({ fingerprint }) => fingerprint.startsWith(start));
      const latest = matches.at(-1);
      if (!latest) throw new Error(`No sample of the read part has shown ${start}.`);
      if (matches.some(({ fingerprint }) => fingerprint !== latest.fingerprint))
        throw new Error(`Several fingerprints start with ${start}.`);
      return { ...latest, opinion };
    }),
  );
  writeVerdicts([...readVerdicts(), ...given]);
  console.log(`Kept ${given.length} verdicts.`);
}

function count(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError('It needs a whole number above 0.');
  return Number(text);
}

command.parseAsync().catch((error: unknown) => {
  console.error(reasonOf(error));
  process.exitCode = 1;
});
