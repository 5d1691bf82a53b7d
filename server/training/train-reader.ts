// Makes server/model/reader.json again, after `npm run train`. It can be stopped, and goes on where it was.
import { Command } from 'commander';
import { fit, pythonOption, workFolder } from './python';
import { ImpressionStore } from './reader/impression-store';
import { lessonsIn } from './reader/lessons';
import { writeReaderTable } from './reader/table';

/** How many the shipped head was fitted to. */
const EXAMPLES = 6000;

interface Options {
  readonly examples: number;
  readonly try?: string;
  readonly python?: string;
}

async function trainReader({ examples, try: source, python }: Options): Promise<void> {
  const lessons = (await lessonsIn(workFolder)).slice(0, examples);
  await writeReaderTable(lessons, await ImpressionStore.open(workFolder, source), workFolder);
  fit('fit.reader', python, source === undefined ? [] : ['--dry-run']);
}

void new Command('train:reader')
  .option('--examples <count>', 'how many to read', Number, EXAMPLES)
  .option('--try <model>', 'only print what another size of SmolLM2 would give')
  .addOption(pythonOption())
  .action(trainReader)
  .parseAsync();
