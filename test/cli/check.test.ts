import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { gzipSync } from 'node:zlib';
import {
  PROBLEM,
  recordOf,
  SLIPPED_DOCUMENT,
  SLIPPED_STEPS,
  SOUND_DOCUMENT,
  SOUND_STEPS,
} from '../support/plums';
import { useScratch } from '../support/scratch';
import { checkAsJson, CLI, runCli, longEnoughForThreads } from './run-cli';

const ESCAPE = '\u001b';

describe('steplint check', () => {
  const scratch = useScratch();
  const inScratch = () => ({ cwd: scratch.folder });

  it('reports a slip, its fix and what builds on it as JSON', () => {
    scratch.write('a.trace', SLIPPED_DOCUMENT);
    const { status, schema, scorer, aggregate, traces, problems } = checkAsJson(['a.trace'], inScratch());
    assert.deepEqual([status, schema, scorer, aggregate, problems], [1, 1, 'builtin-3', 'calibrated', []]);
    const [{ file, problem, answer, reference, outcome, firstError, summary, steps, findings }] = traces;
    assert.deepEqual(
      [file, problem, answer, reference, outcome],
      ['a.trace', PROBLEM, '83', '79', 'incorrect'],
    );
    assert.deepEqual([firstError, steps[1].label, steps[2].buildsOn], [1, 'incorrect', 1]);
    assert.equal(summary, 'first error in step 2 · answer 83, expected 79');
    const [{ rule, quote, range, fix, fixOutcome }] = findings;
    assert.deepEqual([rule, quote], ['false-equation', '7 * 12 = 88']);
    assert.deepEqual(range, { start: { line: 3, character: 11 }, end: { line: 3, character: 22 } });
    assert.deepEqual(
      fix?.map(({ newText }) => newText),
      ['84', '84', '79', '79'],
    );
    assert.equal(fixOutcome, 'The answer becomes 79, as expected.');
  });

  it('underlines the decoded claim for people, and keeps control characters from the terminal', () => {
    const steps = [`${ESCAPE}[2JSo "日本" has\n7 * 12 = 88 plums.`];
    const { stdout } = runCli(['check', '-'], { input: recordOf(`${ESCAPE}]0;x`, steps) });
    assert.ok(!stdout.includes(ESCAPE));
    const lines = stdout.split('\n');
    const at = lines.findIndex((line) => line.includes('So "日本" has 7 * 12 = 88 plums.'));
    assert.equal(lines[at + 1], `${' '.repeat(lines[at].indexOf('7 * 12') + 2)}~~~~~~~~~~~`);
  });

  it('uses colour only where it is wanted', () => {
    const file = scratch.write('a.trace', SLIPPED_DOCUMENT);
    const hasColour = (env: object) => runCli(['check', file], { env: { ...env } }).stdout.includes(ESCAPE);
    assert.deepEqual([{}, { FORCE_COLOR: '1' }, { FORCE_COLOR: '1', NO_COLOR: '1' }].map(hasColour), [
      false,
      true,
      false,
    ]);
  });

  it('exits by --fail-on', () => {
    const [sound, slipped] = [
      scratch.write('a.trace', SOUND_DOCUMENT),
      scratch.write('b.trace', SLIPPED_DOCUMENT),
    ];
    const runs = [[sound], [slipped, '--fail-on', 'warning'], [slipped, '--fail-on', 'never']];
    assert.deepEqual(
      runs.map((args) => runCli(['check', ...args]).status),
      [0, 1, 0],
    );
  });

  it('scores the trace by --aggregate', () => {
    const { aggregate, traces } = checkAsJson(['-', '--aggregate', 'last'], { input: SOUND_DOCUMENT });
    assert.deepEqual([aggregate, traces[0].score], ['last', traces[0].steps[2].score]);
  });

  it('streams one trace a line, from compressed standard input too', () => {
    const input = gzipSync(`${recordOf('a', SOUND_STEPS)}\n${recordOf('b', SLIPPED_STEPS)}\n`);
    const lines = runCli(['check', '-', '--format', 'jsonl'], { input }).stdout.trimEnd().split('\n');
    assert.deepEqual(
      lines.map((line) => JSON.parse(line)).map(({ file, id }) => `${file} ${id}`),
      ['<stdin> a', '<stdin> b'],
    );
  });

  it('finds the traces in a folder or a glob, each file once, and passes over the rest', () => {
    scratch.write('runs/a.trace', SOUND_DOCUMENT);
    scratch.write('runs/deep/b.json', recordOf('b', SOUND_STEPS));
    scratch.write('runs/README.md', '# Runs\n\nLogs of last week.\n');
    const request = { custom_id: 'r', method: 'POST', url: '/v1/chat/completions', body: { messages: [] } };
    scratch.write('runs/batch-input.jsonl', JSON.stringify(request));
    scratch.write('runs/package.json', '{"name": "runs"}');
    scratch.write('runs/node_modules/c.trace', SLIPPED_DOCUMENT);
    const { status, traces, stderr } = checkAsJson(['runs', 'runs/*.trace'], inScratch());
    assert.deepEqual([status, traces.map(({ file }) => file.slice(-6))], [0, ['.trace', 'b.json']]);
    assert.match(stderr, /Skipped 2 files/);
  });

  it('takes a field map from --map, or else from the nearest config', () => {
    scratch.write(
      'logs/a.jsonl',
      JSON.stringify({ ask: PROBLEM, one: SOUND_STEPS.join('\n'), two: SLIPPED_STEPS.join('\n') }),
    );
    scratch.write(
      'steplint.jsonc',
      '{"version": 1, "fields": {"logs/*": {"problem": "ask", "response": "two"}}}',
    );
    assert.equal(checkAsJson(['logs/a.jsonl'], inScratch()).status, 1);
    assert.equal(checkAsJson(['logs/a.jsonl', '--map', 'problem=ask,response=one'], inScratch()).status, 0);
  });

  it('gives a large file, which threads share, the results of a small one in the same order', () => {
    const lines = Array.from({ length: 900 }, (_, index) => recordOf(String(index), SLIPPED_STEPS));
    const { traces } = checkAsJson(['-'], { input: longEnoughForThreads(lines) });
    const scoresOf = ({ steps }: (typeof traces)[number]) => steps.map(({ score }) => score);
    assert.deepEqual(
      traces.map((trace) => [trace.id, trace.findings[0].range.start.line, scoresOf(trace)]),
      lines.map((_, index) => [String(index), index, scoresOf(traces[0])]),
    );
  });

  it('stops in silence when its reader goes away', async () => {
    const lines = Array.from({ length: 2000 }, (_, index) => recordOf(String(index), SOUND_STEPS));
    const child = spawn(process.execPath, [
      CLI,
      'check',
      scratch.write('a.jsonl', lines.join('\n')),
      '--format',
      'jsonl',
    ]);
    child.stdout.once('data', () => child.stdout.destroy());
    const [stderr, [status]] = await Promise.all([text(child.stderr), once(child, 'exit')]);
    assert.deepEqual([stderr, status], ['', 2]);
  });

  describe('on bad input', () => {
    it('names the line of an unreadable record and scores the others', () => {
      const input = [recordOf('a', SOUND_STEPS), '{"id": "b", "steps": [', recordOf('c', SLIPPED_STEPS)].join(
        '\n',
      );
      const { status, traces, problems, stderr } = checkAsJson(['-'], { input });
      assert.deepEqual(
        [status, traces.map(({ id }) => id), problems.map(({ line }) => line)],
        [2, ['a', 'c'], [1]],
      );
      assert.match(stderr, /^<stdin>:2: /);
    });

    it('tells a repeated problem five times, and lists all in the report', () => {
      const { problems, stderr } = checkAsJson(['-'], { input: '{"colour": 1}\n'.repeat(20) });
      assert.deepEqual([problems.length, stderr.trimEnd().split('\n').length], [20, 6]);
    });

    it('names each path that gives no trace, and checks the rest', () => {
      const files = {
        'empty.jsonl': '',
        'README.md': '# Hello\n\nA tool.\n',
        'x.bin': Buffer.from([0, 159, 146, 0]),
      };
      for (const [name, content] of Object.entries({ ...files, 'a.trace': SOUND_DOCUMENT }))
        scratch.write(name, content);
      const bad = ['*.none', 'missing.trace', ...Object.keys(files)];
      const { status, traces, problems } = checkAsJson([...bad, 'a.trace'], inScratch());
      assert.deepEqual([status, traces.length, problems.map(({ file }) => file)], [2, 1, bad]);
      assert.match(problems[3].message, /No trace found/);
    });

    for (const [args, message] of [
      [['check'], /missing required argument/],
      [['check', 'a', '--format', 'xml'], /Allowed choices/],
      [['check', 'a', '--map', 'colour=x'], /ROLE=PATH/],
      [['check', 'a', '--model', 'raeder'], /"raeder" is not available/],
      [['check', '-', '--fix'], /standard input/],
      [['nonsense'], /unknown command/],
    ] as const) {
      it(`refuses "${args.join(' ')}"`, () => {
        const { status, stdout, stderr } = runCli(args);
        assert.deepEqual([status, stdout], [2, '']);
        assert.match(stderr, message);
      });
    }
  });

  describe('when the model process is killed', () => {
    /** Loaded into every Node process; only the model process has a parent to talk to. */
    function killing(times: number) {
      const preload = scratch.write(
        'kill.cjs',
        `const fs = require('fs'), deaths = __dirname + '/deaths';
         if (process.send && fs.statSync(deaths).size < ${times}) process.on('message', () => {
           fs.appendFileSync(deaths, 'x');
           process.kill(process.pid, 'SIGKILL');
         });`,
      );
      scratch.write('deaths', '');
      return { input: SLIPPED_DOCUMENT, env: { NODE_OPTIONS: `--require ${JSON.stringify(preload)}` } };
    }

    it('restarts it and scores every step', () => {
      const { status, traces } = checkAsJson(['-'], killing(1));
      assert.deepEqual([status, traces], [1, checkAsJson(['-'], { input: SLIPPED_DOCUMENT }).traces]);
    });

    it('keeps the checks and gives the reason, if it dies again', () => {
      const { status, traces, problems } = checkAsJson(['-'], killing(Infinity));
      const [{ steps, findings }] = traces;
      assert.deepEqual([status, problems.length, findings[0].rule], [2, 1, 'false-equation']);
      assert.deepEqual([steps[0].score, steps[0].label, steps[1].label], [null, 'unscored', 'incorrect']);
      assert.match(steps[0].note ?? '', /model process died/);
    });
  });
});
