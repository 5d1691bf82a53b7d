// Makes server/model/ again: npm run train -- [--data FOLDER] [--from checks|features|fit]
import { execFileSync } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import path from 'node:path';
import { Command, Option } from 'commander';
import { installationFolder } from '../src/runtime/installation';
import { writeCheckedExamples } from './prepare/checked-examples';
import { writeFeatureTable } from './prepare/feature-table';
import { trainingPython } from './python';

interface Options {
  readonly data: string;
  readonly from: string;
  readonly to: string;
  readonly python?: string;
}

const workFolder = path.join(installationFolder, '.cache/training');

const STAGES: Readonly<Record<string, (options: Options) => void | Promise<void>>> = {
  checks: ({ data }) => writeCheckedExamples(path.join(data, 'train'), workFolder),
  features: () => writeFeatureTable(workFolder),
  fit: ({ python = trainingPython(workFolder) }) => {
    const modelFolder = path.join(installationFolder, 'server/model');
    execFileSync(python, ['-m', 'fit', workFolder, modelFolder], { cwd: __dirname, stdio: 'inherit' });
  },
};
const stageNames = Object.keys(STAGES);

async function train(options: Options): Promise<void> {
  mkdirSync(workFolder, { recursive: true });
  for (const name of stageNames.slice(stageNames.indexOf(options.from), stageNames.indexOf(options.to) + 1)) {
    console.time(name);
    await STAGES[name]?.(options);
    console.timeEnd(name);
  }
}

void new Command('train')
  .option(
    '--data <folder>',
    'the folder that holds train/',
    path.resolve(installationFolder, '../shared/data'),
  )
  .addOption(
    new Option('--from <stage>', 'reuse what the stages before it left')
      .choices(stageNames)
      .default('checks'),
  )
  .addOption(new Option('--to <stage>', 'stop after it').choices(stageNames).default('fit'))
  .option('--python <file>', 'a Python that has requirements.txt; by default one is set up under .cache/')
  .action(train)
  .parseAsync();
