import assert from 'node:assert/strict';
import { recordOf, SLIPPED_STEPS, SOUND_STEPS } from '../support/plums';
import { runCli } from './run-cli';

describe('steplint eval', () => {
  const input = [
    recordOf('a', SOUND_STEPS, { label: -1 }),
    recordOf('b', SLIPPED_STEPS, { label: 1 }),
    recordOf('c', SLIPPED_STEPS, { label: 2 }),
    recordOf('d', SOUND_STEPS),
  ].join('\n');

  it('measures the labelled traces beside the blind baseline', () => {
    const { status, stdout } = runCli(['eval', '-', '--format', 'json'], { input });
    const { traces, unlabelled, f1, stepAuc, brier, ece, blind } = JSON.parse(stdout);
    assert.deepEqual([status, traces, unlabelled, f1.toFixed(1)], [0, 3, 1, '66.7']);
    for (const figure of [stepAuc, brier, ece, blind.f1]) assert.equal(typeof figure, 'number');
    assert.equal(blind.errors.recall, 0);
  });

  it('prints a table for people', () => {
    assert.match(runCli(['eval', '-'], { input }).stdout, /First-error F1 +66\.7 +\d/);
  });

  it('says so if nothing is labelled', () => {
    const { status, stdout, stderr } = runCli(['eval', '-'], { input: recordOf('a', SOUND_STEPS) });
    assert.deepEqual([status, stdout], [2, '']);
    assert.match(stderr, /step labels/);
  });
});
