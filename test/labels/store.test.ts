import assert from 'node:assert/strict';
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readdirSync, readFileSync, utimesSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import type { StepLabel, TraceText } from '../../server/src/protocol/labels';
import { labelFileOf, readLabels, saveLabels } from '../../server/src/workspace/labels/label-file';
import { PROBLEM, SLIPPED_STEPS } from '../support/plums';
import { useScratch } from '../support/scratch';

const STEPS = [...SLIPPED_STEPS, 'So 83 plums are left.'];
const [GOOD, BAD] = ['correct', 'incorrect'] as const;

function traceOf(steps: readonly string[], id = 'plums', problem = PROBLEM): TraceText {
  return { id, problem, steps: steps.map((text) => ({ text })) };
}

describe('the label store', () => {
  const scratch = useScratch();
  const file = (): string => path.join(scratch.folder, 'run.jsonl');
  const sidecar = (): string => readFileSync(labelFileOf(file()), 'utf8');
  const label = (trace: TraceText, labels: Record<number, StepLabel | null>): Promise<void> =>
    saveLabels(
      file(),
      Object.entries(labels).map(([step, label]) => ({ trace, step: Number(step), label, by: 'person' })),
    );
  const labelsOf = async (trace: TraceText): Promise<(StepLabel | null)[]> =>
    (await readLabels(file())).labelsOf(trace).map((saved) => saved?.label ?? null);
  const labelAll = (id?: string): Promise<void> => label(traceOf(STEPS, id), [GOOD, BAD, 'neutral', GOOD]);

  it("keeps each labeller's word, and puts a person's first", async () => {
    const trace = traceOf(STEPS);
    await label(trace, { 1: BAD });
    await saveLabels(file(), [
      { trace, step: 1, label: GOOD, by: 'rollouts', model: 'small', value: 0.25 },
      { trace, step: 2, label: BAD, by: 'judge', model: 'big' },
    ]);
    const book = await readLabels(file());
    assert.deepEqual(book.labelsOf(trace), [
      null,
      { label: BAD, by: 'person' },
      { label: BAD, by: 'judge', model: 'big' },
      null,
    ]);
    assert.deepEqual(book.labelsOf(trace, ['rollouts'])[1], {
      label: GOOD,
      by: 'rollouts',
      model: 'small',
      value: 0.25,
    });
  });

  it('finds labels whatever the id, the white space and the numbering', async () => {
    await labelAll();
    const restyled = STEPS.map((text, index) => `${index + 5}. ${text.replaceAll(' ', '\r\n')} `);
    assert.deepEqual(await labelsOf(traceOf(restyled, 'renamed')), [GOOD, BAD, 'neutral', GOOD]);
  });

  it('keeps the labels of unchanged steps through an edit, and has the rest again when it is undone', async () => {
    await labelAll();
    const edited = traceOf(['Let me see.', ...STEPS.with(1, 'That is 7 * 12 = 84 plums.')]);
    assert.deepEqual(await labelsOf(edited), [null, GOOD, null, 'neutral', GOOD]);
    await label(edited, { 2: GOOD });
    assert.deepEqual(await labelsOf(edited), [null, GOOD, GOOD, 'neutral', GOOD]);
    assert.deepEqual(await labelsOf(traceOf(STEPS)), [GOOD, BAD, 'neutral', GOOD]);
  });

  it('keeps what was labelled after an edit, through the next edit and through undoing both', async () => {
    const edited = (text: string): TraceText => traceOf(STEPS.with(3, text));
    await label(traceOf(STEPS), { 0: GOOD });
    await label(edited('So'), { 1: BAD });
    assert.deepEqual(await labelsOf(edited('So it is.')), [GOOD, BAD, null, null]);
    assert.deepEqual(await labelsOf(traceOf(STEPS)), [GOOD, BAD, null, null]);
    await label(traceOf(STEPS), { 1: null });
    assert.deepEqual(await labelsOf(traceOf(STEPS)), [GOOD, null, null, null]);
  });

  it('keeps different labels on the same words in two like samples', async () => {
    const [first, second] = [traceOf(STEPS), traceOf(STEPS.with(1, 'That is 84.'))];
    await label(first, { 3: GOOD });
    await label(second, { 3: BAD });
    assert.deepEqual([(await labelsOf(first))[3], (await labelsOf(second))[3]], [GOOD, BAD]);
  });

  it('follows an edited trace with no id of its own when it moves', async () => {
    await labelAll('0');
    assert.deepEqual(await labelsOf(traceOf(STEPS.with(0, 'Rows.'), '1')), [null, BAD, 'neutral', GOOD]);
  });

  it('does not lend labels to another sample, a new run or another problem', async () => {
    await labelAll();
    const none = [null, null, null, null];
    assert.deepEqual(await labelsOf(traceOf(STEPS.with(0, 'Rows.'), 'sibling')), none);
    assert.deepEqual(await labelsOf(traceOf(['a', 'b', 'c', ...STEPS.slice(3)])), none);
    assert.deepEqual(await labelsOf(traceOf(STEPS, 'other', 'Another problem.')), none);
  });

  it('removes a label for good, also an inherited one, and the file with the last', async () => {
    const [trace, edited] = [traceOf(STEPS), traceOf(STEPS.with(3, 'Done.'))];
    await label(trace, { 0: GOOD });
    await label(edited, { 0: null });
    assert.deepEqual([(await labelsOf(edited))[0], (await labelsOf(trace))[0]], [null, GOOD]);
    await label(trace, { 0: null });
    assert.deepEqual(readdirSync(scratch.folder), []);
  });

  it('adds one line for one label, and writes the same bytes in any order', async () => {
    const other = traceOf(['x'], 'other', 'Another problem.');
    await label(other, { 0: GOOD });
    await label(traceOf(STEPS), { 2: GOOD });
    const before = sidecar().split('\n');
    await label(traceOf(STEPS), { 1: BAD });
    const after = sidecar();
    assert.deepEqual(
      after.split('\n').filter((line) => !line.includes('"step":1')),
      before,
    );
    writeFileSync(labelFileOf(file()), '');
    await label(traceOf(STEPS), { 1: BAD, 2: GOOD });
    await label(other, { 0: GOOD });
    assert.equal(sidecar(), after);
  });

  for (const [name, lineEnd] of Object.entries({ CRLF: '\r\n', CR: '\r' })) {
    it(`reads a byte order mark, ${name} and both sides of a merge, and keeps the line ends`, async () => {
      await label(traceOf(STEPS), { 0: GOOD });
      const ours = sidecar();
      writeFileSync(labelFileOf(file()), '');
      await label(traceOf(STEPS), { 1: BAD });
      writeFileSync(labelFileOf(file()), `\ufeff${(ours + sidecar()).replaceAll('\n', lineEnd)}`);
      await label(traceOf(STEPS), { 3: GOOD });
      assert.deepEqual(await labelsOf(traceOf(STEPS)), [GOOD, BAD, null, GOOD]);
      assert.deepEqual(new Set(sidecar().match(/[\r\n]+/g)), new Set([lineEnd]));
    });
  }

  const damages: [name: string, damage: (text: string) => string | Buffer, message: RegExp][] = [
    ['cut short', (text) => text.slice(0, -9), /:6 is damaged \(not valid JSON\)/],
    ['with an unknown label', (text) => text.replace('"neutral"', '"meh"'), /:5 is damaged/],
    ['with an unknown field', (text) => text.replace('"by"', '"note":1,"by"'), /:3 is damaged/],
    ['in conflict', (text) => `${text}<<<<<<< HEAD\n=======\n>>>>>>> theirs\n`, /:7 holds a merge conflict/],
    ['of a later version', (text) => text.replace('"version":1', '"version":2'), /has version 2/],
    ['that is not ours', () => 'cat\ndog\n', /does not start with/],
    ['in UTF-16', (text) => Buffer.from(`\ufeff${text}`, 'utf16le'), /not saved as UTF-8/],
  ];
  for (const [name, damage, message] of damages) {
    it(`never overwrites a sidecar ${name}`, async () => {
      await labelAll();
      const bytes = Buffer.from(damage(sidecar()));
      writeFileSync(labelFileOf(file()), bytes);
      await assert.rejects(readLabels(file()), message);
      await assert.rejects(label(traceOf(STEPS), { 0: BAD }), message);
      assert.deepEqual(readFileSync(labelFileOf(file())), bytes);
      assert.deepEqual(readdirSync(scratch.folder), ['run.jsonl.steplint-labels']);
    });
  }

  it('saves nothing if one change names no step', async () => {
    await assert.rejects(label(traceOf(STEPS), { 0: GOOD, 9: BAD }), /has no step 10/);
    assert.equal(existsSync(labelFileOf(file())), false);
  });

  it('says at once that a folder is missing', async () => {
    const change = { trace: traceOf(STEPS), step: 0, label: GOOD, by: 'person' } as const;
    await assert.rejects(saveLabels(path.join(file(), 'gone.jsonl'), [change]), /could not be saved: ENOENT/);
  });

  it('takes over the lock of a process that was killed', async () => {
    const lock = `${labelFileOf(file())}.lock`;
    mkdirSync(lock);
    utimesSync(lock, 0, 0);
    await labelAll();
    assert.equal(existsSync(lock), false);
  });

  it('loses no label when four processes save at once', async () => {
    const [writers, count] = [4, 80];
    const children = Array.from({ length: writers }, (_, first) =>
      fork(path.join(__dirname, 'label-writer.ts'), [file(), first, writers, count].map(String), {
        execArgv: ['--import', 'tsx'],
      }),
    );
    await Promise.all(children.map((child) => once(child, 'message')));
    const exits = children.map(async (child) => (await once(child, 'exit'))[0] as number);
    for (const child of children) child.send('go');
    assert.deepEqual(await Promise.all(exits), [0, 0, 0, 0]);
    const lines = Array.from({ length: count }, (_, step) => `Line ${step}`);
    assert.deepEqual(await labelsOf(traceOf(lines, 'shared', 'Count.')), Array(count).fill(GOOD));
  }).timeout(60_000);
});
