import assert from 'node:assert/strict';
import path from 'node:path';
import type { Comparison } from '../../server/src/adapters/library/index';
import { recordOf, SLIPPED_STEPS, SOUND_STEPS } from '../support/plums';
import { useScratch } from '../support/scratch';
import { checkAsJson, runCli } from './run-cli';

describe('what the commands say of a mistake', () => {
  const scratch = useScratch();
  const run = (...args: string[]) => runCli(args, { cwd: scratch.folder });
  const sound = recordOf('a', SOUND_STEPS, { reference: '79' });
  const eight = Array.from({ length: 8 }, (_, index) => index);

  it('fails every shard on a path that does not exist, and gives it no line', () => {
    const { status, problems } = checkAsJson(['gone.jsonl', '--shard', '2/2'], { cwd: scratch.folder });
    assert.equal(status, 2);
    assert.deepEqual(problems, [
      { file: 'gone.jsonl', line: null, message: 'There is no such file or folder.' },
    ]);
  });

  it('tells a wrong field five times, whatever fields each record suggests', () => {
    const records = eight.map((index) => JSON.stringify({ [`text${index}`]: SOUND_STEPS.join('\n') }));
    scratch.write('a.jsonl', records.join('\n'));
    const { status, stderr } = run('credit', 'a.jsonl', '--map', 'response=x');
    assert.deepEqual([status, stderr.match(/has no field/g)?.length], [2, 5]);
    assert.match(stderr, /a\.jsonl: More records have the same problem/);
  });

  it('tells a broken config five times for many files, and plots no accuracy without a pick', () => {
    scratch.write('steplint.jsonc', '{ "gate": [] }');
    for (const index of eight) scratch.write(`logs/${index}.jsonl`, sound);
    const { status, stdout, stderr } = run('rank', 'logs');
    assert.deepEqual([status, stderr.match(/not a valid config/g)?.length], [2, 5]);
    assert.match(stderr, /^More files have the same problem/m);
    assert.match(stdout, /0 picks by best\.\n$/);
    assert.doesNotMatch(stdout, /Accuracy/);
  });

  it("gives a model's folder one name, with or without a closing slash", () => {
    const folder = path.join(__dirname, '../fixtures/models/llama-trl');
    const { scorer } = checkAsJson([scratch.write('empty.jsonl', ''), '--model', `${folder}/`]);
    assert.equal(scorer, folder);
  });

  it("keeps the interval of a score's change within what a score can do", () => {
    const runOf = (...traces: (readonly string[])[]) =>
      traces.map((steps, id) => JSON.stringify({ id, problem: `Problem ${id}`, steps })).join('\n');
    scratch.write('old.jsonl', runOf(SOUND_STEPS, SLIPPED_STEPS));
    scratch.write('new.jsonl', runOf(SLIPPED_STEPS, SOUND_STEPS));
    const { stdout } = run('compare', 'old.jsonl', 'new.jsonl', '--format', 'json');
    assert.deepEqual((JSON.parse(stdout) as Comparison).changes.score?.interval, { low: -1, high: 1 });
  });
});
