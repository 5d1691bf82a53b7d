// Makes server/model/ again: npm run train -- [--data FOLDER] [--from support|checks|features|fit]
import { mkdirSync } from 'node:fs';
import path from 'node:path';
import { Command, Option } from 'commander';
import { installationFolder } from '../src/models/onnx/installation';
import { writeCheckedExamples } from './prepare/checked-examples';
import { writeFeatureTable } from './prepare/feature-table';
import { fit, pythonOption, workFolder } from './python';
import { writeSupportTable } from './support/table';

interface Options {
  readonly data: string;
  readonly from: string;
  readonly to: string;
  readonly python?: string;
}

const STAGES: Readonly<Record<string, (options: Options) => void | Promise<void>>> = {
  support: ({ data, python }) => {
    writeSupportTable(data, workFolder);
    fit('fit.support', python);
  },
  checks: ({ data }) => writeCheckedExamples(path.join(data, 'train'), workFolder),
  features: () => writeFeatureTable(workFolder),
  fit: ({ python }) => fit('fit', python),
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
    'the folder that holds train/ and grounding/',
    path.resolve(installationFolder, '../shared/data'),
  )
  .addOption(
    new Option('--from <stage>', 'reuse what the stages before it left')
      .choices(stageNames)
      .default('support'),
  )
  .addOption(new Option('--to <stage>', 'stop after it').choices(stageNames).default('fit'))
  .addOption(pythonOption())
  .action(train)
  .parseAsync();
