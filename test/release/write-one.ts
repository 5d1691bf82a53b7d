// Writes one kind of user's file in the working folder, so that a test can kill it or fill its disk.
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { dismiss, Engine, exportRecords, saveLabels } from '../../server/src/adapters/library/index';
import { answerCreditRequests } from '../../server/src/adapters/lsp/credit';
import { saveFieldMap } from '../../server/src/workspace/config';
import { Exploration } from '../../server/src/features/explore/exploration';
import { saveCalibration } from '../../server/src/workspace/calibration';
import { DiskFile } from '../../server/src/features/records/disk-file';
import { readRecordDocument, saveRecordDocument } from '../../server/src/features/records/record-document';
import { fakeScorer } from '../service/fake-scorer';

const engine = new Engine({ model: fakeScorer() });
const run = path.resolve('run.jsonl');
const words = (count: number) => Array.from({ length: count }, (_, at) => `word ${at}`);

async function fix(file: string, output?: string) {
  const [problem] = (await engine.fixFile(file, { output })).problems;
  if (problem) throw new Error(problem.message);
}

async function exportRows(kind: 'records' | 'csv') {
  const exploration = new Exploration(engine.analysis, run);
  const keys = new Map<number, string>();
  await exploration.update({
    onUpdate: ({ rows }) => rows.forEach((row) => keys.set(row.index, row.key)),
  });
  await exploration.export(kind, [...keys.values()], 'out.jsonl');
}

const WRITERS = {
  '--fix': () => fix('a.trace'),
  '--fix --output': () => fix(run, 'out.jsonl'),
  async 'saving a record'() {
    const file = new DiskFile(run, undefined);
    const { anchor, text, revision } = (await readRecordDocument(file, { place: { record: 1, trace: 0 } }))!;
    await saveRecordDocument(file, anchor, revision, text.replace('Eating', 'Giving away'));
  },
  'exporting records': () => exportRecords(run, new Set(words(30).keys()), 'out.jsonl'),
  'exporting picks': async () => engine.runs.exportPicks([run], await engine.runs.rank([run]), 'out.jsonl'),
  'exporting rows': () => exportRows('records'),
  'exporting a table': () => exportRows('csv'),
  async 'exporting pairs'() {
    const handlers = new Map();
    answerCreditRequests((method, handler) => void handlers.set(method, handler), { engine });
    const [uri, target] = [run, 'out.jsonl'].map((file) => pathToFileURL(file).href);
    await handlers.get('steplint/exportPairs')({ run: uri, target }, new AbortController().signal);
  },
  labels() {
    const trace = { id: 'a', problem: 'Why?', steps: words(40).map((text) => ({ text })) };
    return saveLabels(
      run,
      trace.steps.map((_, step) => ({ trace, step, label: 'correct', by: 'person' })),
    );
  },
  dismissals: () =>
    dismiss(
      run,
      words(40).map((quote) => ({ fingerprint: quote, rule: 'false-equation', quote })),
    ),
  calibration() {
    const [curve, thresholds] = [
      { slope: 1, intercept: 0 },
      { guess: 0.5, soundWeight: 0.5, warning: 0.5 },
    ];
    return saveCalibration(run, {
      scorer: words(200).join(),
      step: curve,
      trace: curve,
      thresholds,
      traces: 1,
    });
  },
  'the config': () => saveFieldMap(path.resolve('other.jsonl'), { response: words(200).join() }),
};

export type WriterName = keyof typeof WRITERS;

WRITERS[process.argv[2]]().catch((error: Error) => {
  console.error(error.message);
  process.exitCode = 2;
});
