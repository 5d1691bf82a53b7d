import type { Command } from 'commander';
import { BUILTIN_MODEL, sizeText, type ModelList, type StoredModel } from '../../../protocol/models';
import { LocalModels } from '../../../models/catalog/local-models';
import type { Precision } from '../../../models/onnx/convert/describe';
import { detailLines, modelWatcher } from '../terminal/progress';
import { formatOption } from '../options/common';
import { colours, print, tell } from '../terminal/output';
import { jsonLine } from '../printers/json';
import { precisionOption } from '../options/scorer';
import { inert, present } from '../terminal/text';

interface ModelFlags {
  readonly format: 'pretty' | 'json';
  readonly precision?: Precision;
  readonly dryRun?: true;
}

const NAME = 'reader, a hub id, ID@REVISION, or a folder';

export function addModel(program: Command): void {
  const model = program
    .command('model')
    .description('get, list and remove the models that run on this machine');
  const subcommand = (name: string, description: string): Command =>
    model.command(name).description(description).addOption(formatOption());
  subcommand('add', 'download and convert a model, so that it works offline')
    .argument('<model>', NAME)
    .addOption(precisionOption())
    .option('--dry-run', 'only show its size, memory, licence and accuracy')
    .action(add);
  subcommand('list', 'show the models that are here, and some that can be added').action(list);
  subcommand('remove', "delete steplint's copy of a model").argument('<model>', NAME).action(remove);
}

async function add(name: string, { format, precision, dryRun }: ModelFlags): Promise<void> {
  const models = new LocalModels();
  const details = await (dryRun
    ? models.describe(name, { precision })
    : models.add(name, { precision, ...modelWatcher() }));
  if (format === 'json') return print(jsonLine({ schema: 1, ...details }));
  if (dryRun) return print(`${detailLines(details).map(inert).join('\n')}\n`);
  const flag = details.use === 'judge' ? '--judge' : '--model';
  const flags = present(flag, name, precision && ['--precision', precision]);
  tell(`${details.name} is ready, and takes ${sizeText(details.diskBytes)}. Use it with ${flags.join(' ')}.`);
}

async function list({ format }: ModelFlags): Promise<void> {
  const all = await new LocalModels().list();
  await print(format === 'json' ? jsonLine({ schema: 1, ...all }) : `${listing(all)}\n`);
  for (const { name, diskBytes } of all.unfinished) {
    tell(`An unfinished copy of ${name} takes ${sizeText(diskBytes)}. Add it again to resume, or remove it.`);
  }
}

async function remove(name: string, { format }: ModelFlags): Promise<void> {
  const freedBytes = await new LocalModels().remove(name);
  if (format === 'json') await print(jsonLine({ schema: 1, name, freedBytes }));
  else tell(`Removed ${name}, which frees ${sizeText(freedBytes)}.`);
}

function listing({ folder, models, suggested }: ModelList): string {
  const item = (name: string, ...lines: (string | null)[]): string[] => [
    `  ${colours.bold(inert(name))}`,
    ...present(...lines).map((line) => `    ${inert(line)}`),
  ];
  const absent = suggested.filter(({ name }) => !models.some((model) => model.name === name));
  return [
    `On this machine (${inert(folder)}):`,
    ...item(BUILTIN_MODEL, 'scorer · part of steplint'),
    ...models.flatMap((model) => item(model.name, standing(model))),
    '',
    'To add, with "steplint model add NAME":',
    ...absent.flatMap(({ name, use, summary, accuracy }) => item(name, `${use} · ${summary}`, accuracy)),
  ].join('\n');
}

function standing({ use, revision, diskBytes, memoryBytes, licence }: StoredModel): string {
  const sizes = [`${sizeText(diskBytes)} on disk`, `about ${sizeText(memoryBytes)} of memory`];
  return present(use, sizes, licence, revision && `revision ${revision.slice(0, 12)}`).join(' · ');
}
