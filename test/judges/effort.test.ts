import assert from 'node:assert/strict';
import type { Effort } from '../../server/src/protocol/critique';
import { PROBLEM as PLUMS, SLIPPED_STEPS } from '../support/plums';
import { faulting, verdicts, type Script } from '../support/scripted-judge';
import { FAULT, outcomes, STEPS, targetOf, useJudge } from './support';

/** The verdict on step 2 by the vote's seed. */
const bySeed =
  (...votes: (string | object)[]): Script =>
  ({ body }) => {
    const vote = votes[Number(body['seed'])]!;
    return verdicts({
      step: 2,
      verdict: 'incorrect',
      ...(typeof vote === 'string' ? { verdict: vote } : vote),
    });
  };

describe('more thinking', () => {
  const judge = useJudge((text) => (text === STEPS[1] ? 0.45 : 0.9));
  const stepTwo = async (script: Script, effort: Effort) =>
    (await judge.critic(script).critique(targetOf(), { steps: 1, effort })).steps[1]!;

  it('stops voting when the first votes agree', async () => {
    const { critique } = await stepTwo(faulting({ 2: FAULT }), 'thorough');
    assert.deepEqual(critique!.votes, { correct: 0, neutral: 0, incorrect: 3, dropped: [] });
    assert.deepEqual([judge.server.calls.length, critique!.probability], [3, 0.2]);
  });

  it('votes on when they differ, shows the split, and goes by the majority', async () => {
    const { critique, label } = await stepTwo(bySeed('correct', 'incorrect', 'incorrect'), 'vote');
    assert.deepEqual(
      [critique!.verdict, critique!.votes.correct, critique!.votes.incorrect],
      ['incorrect', 1, 2],
    );
    assert.equal(label, 'incorrect');
  });

  it('stops once the lead cannot be overturned', async () => {
    await stepTwo(bySeed('correct', 'incorrect', 'correct', 'correct', 'correct'), 'thorough');
    assert.equal(judge.server.calls.length, 5);
  });

  it('does not pass a step on a tie', async () => {
    const { critique } = await stepTwo(bySeed('correct', 'incorrect', 'unsure'), 'vote');
    assert.deepEqual([critique!.verdict, critique!.votes.dropped.length], ['incorrect', 1]);
  });

  it('drops votes that misquote or miscalculate', async () => {
    const script = bySeed({ quote: 'twelve dozen' }, { calculations: ['9 * 8 = 71'] }, 'correct');
    const { critique } = await stepTwo(script, 'vote');
    assert.equal(critique!.verdict, 'correct');
    assert.match(critique!.votes.dropped.join(' '), /"twelve dozen", which is not in the step.*72, not 71/);
  });

  it('counts a vote that quotes the problem without asking again', async () => {
    const { critique } = await stepTwo(bySeed({ quote: 'gives 5 of them to Ben' }), 'quick');
    assert.deepEqual([critique!.verdict, critique!.quote.text], ['incorrect', STEPS[1]]);
    assert.equal(judge.server.calls.length, 1);
  });

  for (const [behaviour, quote, dropped] of [
    ['counts a long quote that is reworded a little', 'Giving some pears away adds them, so 12 + 5 = 17.', 0],
    ['drops a long quote that changes a number', 'Giving pears away adds them, so 12 + 5 = 18.', 1],
    ['drops a long quote that copies too few words', 'Giving pears removes them, so we get 12 + 5 = 17.', 1],
  ] as const)
    it(behaviour, async () => {
      const { critique } = await stepTwo(bySeed({ quote }, 'correct', 'correct'), 'vote');
      assert.equal(critique!.votes.dropped.length, dropped);
    });

  it('re-checks in one conversation until a verdict stands', async () => {
    const script: Script = (call) => faulting(call.index === 0 ? {} : { 2: FAULT })(call);
    const { critique } = await stepTwo(script, 'recheck');
    assert.deepEqual(
      [critique!.verdict, critique!.votes.correct, critique!.votes.incorrect],
      ['incorrect', 1, 2],
    );
    assert.deepEqual(
      judge.server.calls.map(({ body }) => body.messages.length),
      [2, 4, 6],
    );
  });

  it('ends a re-check that changes nothing', async () => {
    await stepTwo(faulting(), 'recheck');
    assert.equal(judge.server.calls.length, 2);
  });

  it('goes by token probabilities where the server has them', async () => {
    const text = verdicts({ step: 2, verdict: 'incorrect' });
    const { critique, label } = await stepTwo(
      () => ({ text, chances: { incorrect: 0.55, correct: 0.45 } }),
      'quick',
    );
    assert.deepEqual(
      [critique!.probability.toFixed(2), critique!.basis, label],
      ['0.45', 'tokens', 'incorrect'],
    );
  });

  it('counts votes instead where the verdict was forced on the model', async () => {
    const text = verdicts({ step: 2, verdict: 'correct' });
    const { critique } = await stepTwo(() => ({ text, chances: { correct: 0.01, Ada: 0.9 } }), 'quick');
    assert.equal(critique!.basis, 'votes');
  });

  it('spends calls only on suspects when asked', async () => {
    const critic = judge.critic(faulting());
    assert.deepEqual(await critic.estimate(targetOf(), { steps: 'suspects', effort: 'vote' }), {
      fewest: 2,
      most: 3,
    });
    assert.deepEqual(outcomes(await critic.critique(targetOf(), { steps: 'suspects' })), [
      'not-asked',
      'correct',
      'not-asked',
    ]);
    assert.equal(judge.server.calls.length, 1);
  });
});

describe("a judge's verdict among the other evidence", () => {
  const judge = useJudge((text) => (text.includes('doubted') ? 0.1 : 0.9));
  const rulesOf = ({ findings }: { findings: readonly { rule: string; step: number | null }[] }) =>
    findings.map(({ rule, step }) => `${rule} ${step}`);

  it('becomes a warning on the cause, and not on what follows from it', async () => {
    const trace = await judge.critic(faulting({ 2: FAULT, 3: {} })).critique(targetOf());
    assert.deepEqual(rulesOf(trace), ['judged-wrong 1']);
    assert.deepEqual(
      [trace.firstError, trace.steps[1]!.label, trace.findings[0]!.quote],
      [1, 'incorrect', 'adds them'],
    );
    assert.match(trace.summary, /likely first error in step 2/);
  });

  it('is gone once the user dismisses it', async () => {
    const critic = judge.critic(faulting({ 2: FAULT }));
    await critic.critique(targetOf());
    const trace = await critic.known(targetOf(), { dismissed: [1] });
    assert.deepEqual([outcomes(trace), rulesOf(trace)], [['correct', 'not-asked', 'correct'], []]);
  });

  it('cannot outvote a proof', async () => {
    const trace = await judge
      .critic(faulting({ 3: {} }))
      .critique(targetOf(SLIPPED_STEPS, { problem: PLUMS }));
    assert.deepEqual(outcomes(trace), ['correct', 'overruled', 'incorrect']);
    assert.deepEqual([rulesOf(trace), trace.steps[1]!.label], [['false-equation 1'], 'incorrect']);
  });

  it("takes the place of the scorer's warning, and keeps to three warnings", async () => {
    const steps = Array.from({ length: 9 }, (_, index) =>
      index === 0 || index === 8 ? 'A doubted claim.' : `Claim ${'abcdefgh'[index]}.`,
    );
    const trace = await judge.critic(faulting({ 1: {}, 3: {}, 5: {}, 7: {} })).critique(targetOf(steps));
    assert.deepEqual(rulesOf(trace), ['judged-wrong 0', 'judged-wrong 2', 'judged-wrong 4']);
    assert.equal(trace.steps.filter(({ label }) => label === 'incorrect').length, 4);
  });
});
