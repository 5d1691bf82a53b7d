import assert from 'node:assert/strict';
import { jsonLines } from '../support/figs';
import { useScratch } from '../support/scratch';
import { checkAsJson, runCli } from './run-cli';

const problem = 'What does the bond cost?';

describe('grades on the command line', () => {
  const scratch = useScratch();
  const rows = [
    { id: 'near', problem, response: 'Answer: 100.77', reference: '100.75', correct: true },
    { id: 'rounded', problem, response: 'Answer: 383', reference: '382.7', correct: false },
    { id: 'agreed', problem, response: 'Answer: 12', reference: '12', correct: true },
  ];
  const gradesIn = (file: string) =>
    checkAsJson([file]).traces.map(({ outcome, disputedGrade }) => [outcome, disputedGrade]);

  it("shows the log's grade beside ours where they differ", () => {
    const file = scratch.write('run.jsonl', jsonLines(rows));
    assert.deepEqual(gradesIn(file), [
      ['incorrect', 'correct'],
      ['correct', 'incorrect'],
      ['correct', null],
    ]);
    const { stdout, stderr } = runCli(['check', file, '--quiet']);
    assert.match(stdout, /answer 100\.77, expected 100\.75, but the log grades it right/);
    assert.doesNotMatch(stdout, /agreed/);
    assert.match(stderr, /The log's grade differs from ours on 2 traces/);
  });

  it("takes the config's tolerance", () => {
    scratch.write('steplint.jsonc', '{ "version": 1, "tolerance": 0.001 }');
    assert.deepEqual(gradesIn(scratch.write('run.jsonl', jsonLines(rows)))[0], ['correct', null]);
  });

  it('grades thinking that stops at its boxed answer, unless the log says that it was cut off', () => {
    const stopped = (ending: string, more = {}) => ({
      problem,
      response: `<think>It costs 6 * 14 = 84.\n\n${ending}`,
      reference: '84',
      ...more,
    });
    const file = scratch.write(
      'run.jsonl',
      jsonLines([
        stopped('Thus the answer: $\\boxed{84}$'),
        stopped('Thus the answer: $\\boxed{84}$', { finish_reason: 'length' }),
        stopped('Maybe it is \\boxed{84}.'),
        stopped('So \\boxed{84}. Now I check'),
      ]),
    );
    const { traces } = checkAsJson([file]);
    assert.deepEqual(
      traces.map(({ outcome }) => outcome),
      ['correct', 'cut-off', 'cut-off', 'cut-off'],
    );
    assert.match(traces[0]!.notes.join(), /never closes/);
  });
});
