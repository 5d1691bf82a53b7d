import assert from 'node:assert/strict';
import { appendFileSync, existsSync, readFileSync, rmSync } from 'node:fs';
import path from 'node:path';
import { parse } from 'csv-parse/sync';
import type { RunRow, RunUpdate } from '../../server/src/protocol/explorer';
import { shareAfterAnswer } from '../../server/src/core/verdict/after-answer';
import type { Scorer } from '../../server/src/core/verdict/scorer';
import { Engine } from '../../server/src/adapters/library/engine';
import { Exploration, type ExploreOptions } from '../../server/src/features/explore/exploration';
import { eventually } from '../support/eventually';
import { EVERY_FLAW, idsIn, stockRecord, stockRun } from '../support/made-up-runs';
import { recordOf, SLIPPED_DOCUMENT, SLIPPED_STEPS, SOUND_STEPS } from '../support/plums';
import { FAILED_RUN, PASSED_RUN } from '../support/refund-runs';
import { useScratch } from '../support/scratch';

const keysAt = (rows: readonly RunRow[], indices: number[]) => indices.map((index) => rows[index].key);

describe('exploring a run', () => {
  const scratch = useScratch();

  /** Follows the updates as a page does, with a scorer that counts its work and can be held up. */
  function explore(run: string, noTraceScore?: string) {
    const state = { scored: 0, gate: Promise.resolve(), rows: [] as RunRow[], updates: [] as RunUpdate[] };
    const model: Scorer = {
      id: 'even',
      async score(inputs) {
        await state.gate;
        state.scored += inputs.length;
        return inputs.map(({ reasoning }) => ({
          steps: reasoning.steps.map(() => ({ score: 0.9, reasons: [], note: null })),
          sound: 0.8,
          noTraceScore,
        }));
      },
    };
    const exploration = new Exploration(new Engine({ model }).analysis, run);
    const onUpdate = (update: RunUpdate) => {
      state.updates.push(update);
      for (const row of update.rows) state.rows[row.index] = row;
      state.rows.length = update.progress.rowCount;
    };
    return Object.assign(state, {
      exploration,
      progress: () => state.updates.at(-1)!.progress,
      update: (options: Partial<ExploreOptions> = {}) => exploration.update({ ...options, onUpdate }),
    });
  }

  it('lists every row before any is scored, and then tells how each failed', async () => {
    const run = explore(scratch.write('run.jsonl', stockRun(6, EVERY_FLAW)));
    let release = () => {};
    run.gate = new Promise((resolve) => (release = resolve));
    const pass = run.update();
    await eventually(() => assert.equal(run.progress().state, 'scoring'));
    assert.deepEqual(
      run.rows.map(({ id, result }) => [id, result]),
      [1, 2, 3, 4, 5, 6].map((n) => [`stock-${n}`, null]),
    );
    release();
    await pass;
    assert.deepEqual(
      run.rows.map(({ result }) => [result?.outcome, result?.fault?.step, result?.cause?.title]),
      [
        ['correct', undefined, undefined],
        ['incorrect', 1, 'Miscalculates (false-equation)'],
        ['correct', 1, undefined],
        ['cut-off', undefined, 'Cut off before an answer'],
        ['no-answer', undefined, 'No answer is found'],
        ['incorrect', undefined, 'No known cause'],
      ],
    );
    assert.deepEqual([run.progress().state, run.progress().scoredCount], ['done', 6]);
  });

  it('scores only what has changed, and drops what is gone', async () => {
    const file = scratch.write('run.jsonl', stockRun(5));
    const run = explore(file);
    await run.update();
    scratch.write('run.jsonl', stockRun(3, { 2: 'slip' }));
    await run.update();
    assert.deepEqual(
      run.rows.map(({ result }) => result?.outcome),
      ['correct', 'incorrect', 'correct'],
    );
    assert.equal(run.scored, 6);
    appendFileSync(file, stockRecord(9, 'none'));
    await run.update({ scores: false });
    assert.deepEqual(
      [run.rows[3]?.id, run.rows[3]?.result, run.progress().state],
      ['stock-9', null, 'stopped'],
    );
    await run.update({ aggregate: 'min' });
    assert.deepEqual([run.scored, run.rows[0]?.result?.score], [7, 0.9]);
  });

  it('keeps its scores when it is cancelled, and resumes from there', async () => {
    const run = explore(scratch.write('run.jsonl', stockRun(200)));
    const cancellation = new AbortController();
    const cancelOnceListed = async () => {
      await eventually(() => assert.notEqual(run.progress().state, 'listing'));
      cancellation.abort();
    };
    Object.defineProperty(run, 'gate', {
      get: () => run.scored > 0 && !cancellation.signal.aborted && cancelOnceListed(),
    });
    await run.update({ signal: cancellation.signal });
    const { state, scoredCount } = run.progress();
    assert.equal(state, 'stopped');
    assert.ok(scoredCount > 0 && scoredCount < 200, String(scoredCount));
    run.scored = 0;
    await run.update();
    assert.equal(run.scored, 200 - scoredCount);
    assert.equal(run.rows.filter(({ result }) => result).length, 200);
  });

  it('reads a folder of mixed formats, and names what it cannot read', async () => {
    scratch.write('run/a.jsonl', `${stockRecord(1, 'none')}{"id": oops}\n${stockRecord(2, 'none')}`);
    scratch.write('run/deep/b.trace', SLIPPED_DOCUMENT);
    scratch.write('run/empty.jsonl', '');
    scratch.write('run/README.md', 'About this run.');
    const run = explore(path.join(scratch.folder, 'run'));
    await run.update();
    assert.deepEqual(
      run.rows.map(({ file, place }) => `${file} ${place.record}`),
      ['a.jsonl 0', 'a.jsonl 2', 'deep/b.trace 0'],
    );
    const { problems, passedOver } = run.progress();
    assert.deepEqual(
      problems.map(({ file, line }) => [file, line]),
      [
        ['a.jsonl', 1],
        ['empty.jsonl', null],
      ],
    );
    assert.deepEqual(passedOver, ['README.md']);

    const target = path.join(scratch.folder, 'kept');
    await run.exploration.export('records', keysAt(run.rows, [2, 1]), target);
    assert.deepEqual(idsIn(path.join(target, 'a.jsonl')), ['stock-2']);
    assert.equal(readFileSync(path.join(target, 'deep/b.trace'), 'utf8'), SLIPPED_DOCUMENT);
    await assert.rejects(run.exploration.export('records', keysAt(run.rows, [0]), target), /exists/);
  });

  it('says that a file is gone, and shows none of its old rows', async () => {
    const file = scratch.write('gone.jsonl', stockRun(2));
    const run = explore(file);
    await run.update();
    rmSync(file);
    await run.update();
    assert.deepEqual(run.rows, []);
    assert.match(
      run
        .progress()
        .problems.map(({ message }) => message)
        .join(),
      /^[^,]*no such file\.$/,
    );
  });

  it('keeps a fault in the strip of a long trace', async () => {
    const steps = [
      ...Array.from({ length: 197 }, (_, n) => `Let me think about part ${n}.`),
      ...SLIPPED_STEPS,
    ];
    const run = explore(scratch.write('run.jsonl', recordOf('long', steps)));
    await run.update();
    const strip = run.rows[0]!.result!.strip;
    assert.deepEqual([strip.length, strip.at(-1)], [40, ['error', 0]]);
  });

  it('tells of traces that share an exported record, and refuses a record that has changed', async () => {
    const pair = JSON.stringify({ problem: 'What is 2 + 3?', responses: ['2 + 3 = 5.', '2 + 3 = 6.'] });
    const run = explore(scratch.write('run.jsonl', `${pair}\n${stockRecord(1, 'none')}`));
    await run.update();
    const target = path.join(scratch.folder, 'kept.jsonl');
    scratch.write('run.jsonl', `${pair}\n${stockRecord(1, 'slip')}`);
    await assert.rejects(run.exploration.export('records', keysAt(run.rows, [2]), target), /has changed/);
    assert.ok(!existsSync(target));
    assert.deepEqual(await run.exploration.export('records', keysAt(run.rows, [1]), target), {
      traces: 1,
      others: 1,
    });
    assert.equal(readFileSync(target, 'utf8'), `${pair}\n`);
  });

  it('exports the traces that were chosen, although rows have moved since', async () => {
    const [file, target] = [scratch.write('run.jsonl', stockRun(3)), path.join(scratch.folder, 'kept.jsonl')];
    const run = explore(file);
    await run.update();
    const keys = keysAt(run.rows, [1]);
    scratch.write('run.jsonl', stockRun(1).replace('stock-1', 'new') + stockRun(3));
    for (const isListedAgain of [false, true]) {
      if (isListedAgain) await run.update();
      await run.exploration.export('records', keys, target);
      assert.deepEqual(idsIn(target), ['stock-2']);
    }
  });

  it('counts the votes of samples that have no score, and again when one is added', async () => {
    const sample = (answer: string, problem = 'What share of the plums is left?') =>
      `${JSON.stringify({ problem, steps: ['I count them.', `The answer is ${answer}.`] })}\n`;
    const samples = sample('0.5') + sample('1/2') + sample('3') + sample('3', 'How many pears?');
    const run = explore(scratch.write('run.jsonl', samples), 'It is beyond the scorer.');
    const votes = () => run.rows.map(({ peers }) => peers && `${peers.votes} of ${peers.count}`);
    await run.update();
    assert.deepEqual(votes(), ['2 of 3', '2 of 3', '1 of 3', undefined]);
    assert.equal(run.rows[0].result?.scoreNote, 'It is beyond the scorer.');
    scratch.write('run.jsonl', samples + sample('3'));
    await run.update();
    assert.deepEqual(votes(), ['2 of 4', '2 of 4', '2 of 4', undefined, '2 of 4']);
  });

  it("lists a run's calls before it is scored, and then how many of its task's trials passed", async () => {
    const run = explore(scratch.write('run.jsonl', `${FAILED_RUN}\n${PASSED_RUN}\n`));
    await run.update({ scores: false });
    const calls = { count: 3, failed: 1, tools: ['get_order', 'issue_refund'] };
    assert.deepEqual(run.rows[0].calls, calls);
    await run.update();
    await run.update();
    assert.deepEqual([run.rows[0].calls, run.rows[0].peers], [calls, { count: 2, right: 1, votes: null }]);
  });

  it('writes a CSV in the order given, in which no text is a formula', async () => {
    const ids = ['=1+1', '+1', '-1+1', '@SUM(A1)', '\t=1', ' \n=1', 'a;=1', '＝1'];
    const file = scratch.write(
      'run.jsonl',
      ids.map((id) => recordOf(id, SOUND_STEPS, { problem: id })).join('\n'),
    );
    const run = explore(file);
    await run.update();
    const target = path.join(scratch.folder, 'table.csv');
    await run.exploration.export('csv', keysAt(run.rows, [...ids.keys()].reverse()), target);
    const csv = readFileSync(target);
    const lines = parse<Record<string, string>>(csv, { bom: true, columns: true });
    assert.deepEqual(lines.map(({ record }) => record).join(), '8,7,6,5,4,3,2,1');
    assert.deepEqual([lines[7]?.id, lines[7]?.score, lines[7]?.steps], ["'=1+1", '0.8', '3']);
    for (const cell of String(csv).split(/[,;\n]/)) assert.doesNotMatch(cell, /^[\s"]*[=+\-@＝]/);
    await assert.rejects(run.exploration.export('csv', keysAt(run.rows, [0]), file), /cannot be replaced/);
  });
});

describe('the share of thinking after the answer', () => {
  const share = (answer: string | null, ...texts: string[]) =>
    shareAfterAnswer({
      problem: 'How many of 90 plums are left?',
      answer,
      steps: [
        ...texts.map((text) => ({ text: text.padEnd(40), channel: 'thinking' as const })),
        { text: `The answer is ${answer}.`, channel: 'reply' },
      ],
    });

  it('starts after the step that offers or concludes it', () => {
    assert.equal(share('79', 'Hmm.', 'The answer is 79.', 'Check.', 'The answer is 79.'), 0.5);
    assert.equal(share('1079', 'So 1,079 plums are left.', 'Check.', 'Check.', 'Yes.'), 0.75);
  });

  it('is not fooled by a value on the way', () => {
    assert.equal(share('79', 'The answer is 83.', 'Try 79 next.', 'Check.'), 0);
    assert.equal(share('2', 'So there are 2 cases.', 'Check.'), 0);
    assert.equal(share('90', 'So there are 90 plums.', 'Check.'), 0);
    assert.equal(share(null, 'Hmm.'), null);
  });
});
