// Prints the tables of docs/accuracy.md: npm run measure -- [--data FOLDER] [TABLE...]
import path from 'node:path';
import { Argument, Command } from 'commander';
import { installationFolder } from '../src/models/onnx/installation';
import { ModelClient } from '../src/models/onnx/model-client';
import { blindScorer, builtinScorer } from '../src/models/scorers/builtin';
import type { ReadSteps } from '../src/models/scorers/reader/impressions';
import { readerScorer } from '../src/models/scorers/reader/reader';
import { judgeWith } from './measure/judge';
import { TABLES } from './measure/tables';
import { workFolder } from './python';
import { ImpressionStore } from './reader/impression-store';

async function printTables(names: readonly string[], { data }: { readonly data: string }): Promise<void> {
  const runner = new ModelClient();
  const modelFolder = path.join(installationFolder, 'server/model');
  const builtin = builtinScorer(runner, modelFolder);
  let store: ImpressionStore | undefined;
  const readSteps: ReadSteps = async (problem, steps, onImpression) => {
    store ??= await ImpressionStore.open(workFolder);
    (await store.read(problem, steps)).forEach(onImpression);
  };
  const bench = {
    folder: path.join(data, 'dev'),
    scorer: builtin,
    builtin: judgeWith(builtin),
    reader: judgeWith(await readerScorer(builtin, readSteps, modelFolder)),
    blind: judgeWith(blindScorer(runner, modelFolder), () => ({ findings: [], signals: [], steps: [] })),
  };
  for (const name of names) {
    const [head = [], ...rows] = (await TABLES[name]?.(bench)) ?? [];
    const lines = [head, head.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`);
    console.log(`${lines.join('\n')}\n`);
  }
}

void new Command('measure')
  .addArgument(new Argument('[tables...]').choices(Object.keys(TABLES)).default(Object.keys(TABLES)))
  .option('--data <folder>', 'the folder that holds dev/', path.resolve(installationFolder, '../shared/data'))
  .action(printTables)
  .parseAsync();
