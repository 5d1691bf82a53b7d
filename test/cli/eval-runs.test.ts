import assert from 'node:assert/strict';
import { readFile, traceOf, tracesIn } from '../formats/support';
import { judgeOutcome } from '../../server/src/core/maths/answers/outcome';
import { faulting, SCRIPTED_MODEL, startScriptedJudge } from '../support/scripted-judge';
import { describeWithShared, sharedPath } from '../support/shared';
import { startCli } from './run-cli';

const search = (query: string) => [
  { id: query, function: { name: 'search', arguments: JSON.stringify({ query }) } },
];

/** Its steps are a call, a reply and a call, and a reply. */
const RUN = {
  messages: [
    { role: 'user', content: 'Where do figs grow?' },
    { role: 'assistant', content: '', tool_calls: search('figs') },
    { role: 'tool', content: 'Figs grow in Izmir.' },
    { role: 'assistant', content: 'I will look up pears.', tool_calls: search('pears') },
    { role: 'tool', content: 'Pears grow in Kent.' },
    { role: 'assistant', content: 'They grow in Kent.' },
  ],
  ground_truth: { target: ['Smyrna'] },
  step_labels: { 1: 1, 3: -1, 5: 0 },
  final_label: -1,
};

describe('runs that are labelled by message', () => {
  it('give each step the label of its message', () => {
    const labels = {
      steps: ['correct', 'incorrect', 'incorrect', 'neutral'],
      firstError: 1,
      firstErrorUntil: 2,
    };
    const run = traceOf(RUN);
    assert.deepEqual(
      [run.labels, run.references, judgeOutcome(run).outcome],
      [labels, ['Smyrna'], 'incorrect'],
    );
    assert.deepEqual(traceOf({ ...RUN, step_labels: [null, 1, null, -1, null, 0] }).labels, labels);
  });

  it('keep a bare answer as a step', () => {
    const messages = [RUN.messages[0], { role: 'assistant', content: '<answer>Kent</answer>' }];
    assert.deepEqual(traceOf({ messages, step_labels: { 1: -1 } }).labels?.steps, ['incorrect']);
  });

  it('measure a judge, which may name any step of the wrong message and sees no label', async () => {
    const judge = await startScriptedJudge(faulting());
    const accuracyOfNaming = async (step: number) => {
      judge.script = faulting({ [step]: {} });
      const flags = ['--judge', SCRIPTED_MODEL, '--judge-url', judge.url, '--no-cache', '--format', 'json'];
      const { child, ended } = startCli(['eval', '-', ...flags]);
      child.stdin.end(JSON.stringify(RUN));
      return JSON.parse((await ended).stdout).errorAccuracy;
    };
    try {
      assert.deepEqual([await accuracyOfNaming(3), await accuracyOfNaming(4)], [1, 0]);
      const prompts = judge.calls.map(({ prompt }) => prompt).join();
      assert.match(prompts, /Izmir/);
      assert.doesNotMatch(prompts, /Smyrna|_label|ground_truth|reward/);
    } finally {
      await judge.close();
    }
  });

  describeWithShared('by people', () => {
    it('have a label on every step, and the outcome that those people gave', async () => {
      const runs = tracesIn(await readFile(sharedPath('data/agents/agentprocessbench-hotpotqa.jsonl.gz')));
      const labelled = runs.filter(({ labels }) => labels?.steps.every(Boolean));
      const wrong = labelled.filter(({ labels }) => labels?.firstError !== null);
      const right = runs.filter((run) => judgeOutcome(run).outcome === 'correct');
      assert.deepEqual([runs.length, labelled.length, wrong.length, right.length], [250, 250, 104, 163]);
    });
  });
});
