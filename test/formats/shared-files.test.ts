import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { NOTES } from '../../server/src/formats/draft';
import { renderRecord } from '../../server/src/formats/editing/render-record';
import { writeBack } from '../../server/src/formats/editing/write-back';
import { looksLikeTraces } from '../../server/src/formats/sniff';
import { describeWithShared, sharedPath } from '../support/shared';
import { assertSpansMapBack, failuresIn, filesUnder, readFile, stepsOf, traceOf, tracesIn } from './support';

const README_ROW = /^\| ([\w./-]+\/[\w.-]+) \|[^|]*\|[^|]*\| (\d+)/gm;

describeWithShared('real files', () => {
  it('yield the traces that their list gives, each of which opens as a document', async () => {
    const listed = [...readFileSync(sharedPath('samples/README.md'), 'utf8').matchAll(README_ROW)];
    assert.ok(listed.length >= 37);
    for (const [, name, count] of listed) {
      const file = sharedPath('samples', name);
      const readings = await readFile(file);
      assert.deepEqual([name, tracesIn(readings).length, failuresIn(readings)], [name, Number(count), []]);
      for (const { record, traces } of readings) {
        traces.forEach((trace, index) => {
          const { text } = renderRecord(trace);
          assert.deepEqual(
            stepsOf(traceOf(text)),
            stepsOf(trace).map((step) => step.trim()),
            name,
          );
          assert.deepEqual(writeBack(record, index, text), { edits: [] }, name);
        });
      }
      if (!name.endsWith('.eval'))
        assert.ok(looksLikeTraces(readFileSync(file, 'utf8'), name), `${name} is noticed`);
    }
  });

  it('map every event back to its source', async () => {
    const files = [...filesUnder(sharedPath('samples')), ...filesUnder(sharedPath('cases'))];
    const kinds = new Set<string>();
    for (const file of files) {
      const readings = await readFile(file);
      readings.forEach(assertSpansMapBack);
      for (const { kind } of tracesIn(readings).flatMap(({ events }) => events)) kinds.add(kind);
    }
    assert.equal(
      [...kinds].sort().join(' '),
      'answer passage reply system thinking tool-call tool-result user',
    );
  });

  it('say what could not be read', async () => {
    const notes = {
      'openai-responses/rig-empty-summary.json': [NOTES.encrypted],
      'openai-responses/pydantic-summaries.json': [NOTES.summary],
      'openai-chat/rig-openrouter.json': [NOTES.summary],
      'openai-chat/rig-llamacpp-n2.json': [NOTES.absent],
      'anthropic/pydantic-redacted.json': [NOTES.redacted, NOTES.noProblem],
      'anthropic/rig-thinking.json': [],
    };
    for (const [name, expected] of Object.entries(notes)) {
      assert.deepEqual(tracesIn(await readFile(sharedPath('samples', name)))[0].notes, expected, name);
    }
  });

  it('give every step and label of ProcessBench unchanged', async () => {
    const readings = await readFile(sharedPath('data/dev/processbench.jsonl'));
    assert.equal(readings.length, 1698);
    for (const { record, traces } of readings) {
      const { id, steps, label } = JSON.parse(record.text);
      assert.deepEqual(
        [traces[0].id, stepsOf(traces[0]), traces[0].labels?.firstError ?? -1],
        [id, steps, label],
      );
    }
  });
});

describeWithShared('reading the known pitfalls', () => {
  /** For each trace: its steps, its closing answer and its reference. */
  const cases: Record<string, [number, string | undefined, string | undefined][]> = {
    'no-open-tag.jsonl': [[2, 'There are 84 figs.', '84']],
    'quoted-close-tag.jsonl': [[2, 'The tag `</think>` has 8 characters.', '8']],
    'cut-off.json': [[3, undefined, undefined]],
    'field-names.jsonl': Array(4).fill([2, '84', undefined]),
    'decimals.md': [[4, 'Answer: $9.85', undefined]],
    'separators.jsonl': Array(4).fill([3, undefined, '75']),
    'batch-padding.jsonl': [2, 20, 2].map((count) => [count, undefined, undefined]),
    'past-the-window.jsonl': [[400, '2810', '2800']],
    'nan.jsonl': [[3, undefined, undefined]],
    'filter-duplicates.jsonl': [[2, undefined, '84']],
    'answers-equal.jsonl': [
      [1, 'Final answer: **58**', '58'],
      [1, 'Yes, \\boxed{132}.', '132'],
      [0, '\\boxed{0.375}', '\\frac{3}{8}'],
      [0, '\\boxed{12{,}500}', '12500'],
      [0, '\\boxed{009}', '9'],
    ],
  };
  const read = async (name: string) => tracesIn(await readFile(sharedPath('cases', name)));
  for (const [name, expected] of Object.entries(cases)) {
    it(name, async () => {
      assert.deepEqual(
        (await read(name)).map(({ steps, answer, references }) => [
          steps.length,
          answer?.text,
          references[0],
        ]),
        expected,
      );
    });
  }

  it('gives the same steps for each line end, and knows a cut-off', async () => {
    const [blank, single, crlf] = (await read('separators.jsonl')).map(stepsOf);
    assert.deepEqual([single, crlf], [blank, blank]);
    const [{ metadata, notes }] = await read('cut-off.json');
    assert.deepEqual([metadata.cutOff, notes], [true, [NOTES.noProblem]]);
  });
});
