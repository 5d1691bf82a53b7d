import assert from 'node:assert/strict';
import type { CritiquedTrace } from '../../server/src/adapters/library/index';
import type { CritiqueEvent } from '../../server/src/protocol/critique';
import { faulting, verdicts, type Call, type Script } from '../support/scripted-judge';
import { FAULT, outcomes, PROBLEM, STEPS, targetOf, useJudge } from './support';

const SLIP = 'This basket is a crate.';
const DOUBTED = 'This basket may be a box.';
const CORRECTION = 'So it was a basket after all.';
const ALONE = { concurrency: 1, cacheFolder: null };

/** Those given stand at their numbers from 1. */
const stepsOf = (count: number, given: Record<number, string> = {}, padding = '') =>
  Array.from({ length: count }, (_, at) => given[at + 1] ?? `Ada looks into basket ${at + 1}.${padding}`);

const isSecondLook = ({ prompt }: Call) => prompt.includes('<notes>');

/** Faults each slip, unless a second look shows the correction of an earlier one. */
const knowing: Script = (call) =>
  verdicts(
    ...call.steps.map((step) => {
      const at = call.prompt.indexOf(`<step number="${step}">\n${SLIP}`);
      const isCorrected = isSecondLook(call) && call.prompt.includes(CORRECTION, at);
      return { step, verdict: at < 0 ? 'correct' : isCorrected ? 'neutral' : 'incorrect' };
    }),
  );

/** Such as "1 correct, 2 incorrect", for each run of like outcomes by its first step. */
const runsIn = (trace: CritiquedTrace) =>
  outcomes(trace)
    .flatMap((outcome, at, all) => (outcome === all[at - 1] ? [] : `${at + 1} ${outcome}`))
    .join(', ');

describe('the default method', () => {
  const judge = useJudge((text) => (text === DOUBTED ? 0.1 : 0.9999));
  const asked = () =>
    judge.server.calls.map((call) => `${isSecondLook(call) ? 'again ' : ''}${call.steps[0]}`);

  describe('on a trace that fits', () => {
    it("makes one call, with the whole method's request", async () => {
      const critic = judge.critic(faulting({ 2: FAULT }), ALONE);
      const target = targetOf([...STEPS, ...stepsOf(57)]);
      assert.deepEqual(await critic.estimate(target), { fewest: 1, most: 1 });
      const trace = await critic.critique(target);
      await critic.critique(target, { method: 'whole' });
      const [own, whole, ...more] = judge.server.calls;
      assert.deepEqual([own!.body, more], [whole!.body, []]);
      assert.deepEqual([trace.review.method, runsIn(trace)], ['auto', '1 correct, 2 incorrect, 3 correct']);
    });

    for (const [limit, options] of Object.entries({
      'the context': { contextTokens: 4096 },
      'the longest reply': { maxTokens: 1024 },
    })) {
      it(`counts the verdicts against ${limit}, in the estimate too`, async () => {
        const [critic, target] = [judge.critic(knowing, options), targetOf(stepsOf(40))];
        const { most } = await critic.estimate(target);
        assert.equal(runsIn(await critic.critique(target)), '1 correct');
        assert.ok(judge.server.calls.length >= 5 && judge.server.calls.length <= most);
        for (const { body, steps } of judge.server.calls)
          assert.ok(Number(body['max_tokens']) >= 128 * steps.length);
      });

      it(`is found in the cache by a reader who does not know ${limit}`, async () => {
        const target = targetOf(stepsOf(40));
        await judge.critic(knowing, options).critique(target);
        assert.equal(runsIn(await judge.critic(knowing).known(target)), '1 correct');
      });
    }
  });

  describe('on a long trace', () => {
    it('judges every step of a sound one, in windows', async () => {
      const trace = await judge.critic(knowing).critique(targetOf(stepsOf(600)));
      assert.deepEqual([runsIn(trace), judge.server.calls.length], ['1 correct', 19]);
    });

    it('stops at the first error, and neither ticks nor fails the steps after it', async () => {
      const [critic, target] = [judge.critic(knowing), targetOf(stepsOf(200, { 10: SLIP, 150: SLIP }))];
      const events: CritiqueEvent[] = [];
      const trace = await critic.critique(target, { onEvent: (event) => events.push(event) });
      assert.deepEqual(asked(), ['1', 'again 10']);
      assert.equal(runsIn(trace), '1 correct, 10 incorrect, 11 correct, 33 skipped');
      assert.equal(trace.steps[199]!.unjudged!.cause, 'The judge stopped at the error in step 10.');
      assert.match(
        trace.summary,
        /first error in step 10 · the judge stopped early, leaving 168 later steps/,
      );
      assert.deepEqual(new Set(trace.steps.slice(32).map(({ label }) => label)), new Set(['uncertain']));
      assert.equal(events.filter(({ kind }) => kind === 'step').length, 200);
      assert.deepEqual((await critic.known(target)).steps, trace.steps);
    });

    it('begins with the suspects, and then looks for an earlier error', async () => {
      const steps = stepsOf(200, { 40: SLIP, 130: DOUBTED, 131: SLIP });
      const trace = await judge.critic(knowing, ALONE).critique(targetOf(steps));
      assert.deepEqual(asked(), ['129', 'again 131', '1', '33', 'again 40']);
      assert.equal(trace.firstError, 39);
      assert.deepEqual([outcomes(trace)[100], outcomes(trace)[130]], ['skipped', 'incorrect']);
    });

    it('begins with what a check proves', async () => {
      const steps = stepsOf(200, { 130: 'So she has 7 * 12 = 88 pears.', 200: 'She has 88 pears.' });
      const trace = await judge.critic(faulting({ 130: {} }), ALONE).critique(targetOf(steps));
      assert.deepEqual([asked()[0], trace.firstError, outcomes(trace)[199]], ['129', 129, 'skipped']);
    });

    it('goes on past slips that the trace corrects, however much later', async () => {
      const steps = stepsOf(200, { 3: SLIP, 9: SLIP, 150: CORRECTION, 170: SLIP }, ' Pears.'.repeat(60));
      const [critic, target] = [judge.critic(knowing), targetOf(steps)];
      const { most } = await critic.estimate(target);
      const trace = await critic.critique(target);
      assert.match(runsIn(trace), /^1 correct, 3 neutral, 4 correct, 9 neutral, 10 correct, 170 incorrect/);
      assert.deepEqual([trace.firstError, asked().filter((each) => each === 'again 3').length], [169, 2]);
      assert.ok(judge.server.calls.length <= most);
    });

    it('goes on past a slip whose correction the checks have found, without a second look', async () => {
      const steps = stepsOf(100, { 5: 'She has 7 * 12 = 88.', 6: 'Oops, that is wrong: 7 * 12 = 84.' });
      const trace = await judge.critic(faulting({ 5: {} })).critique(targetOf(steps));
      assert.equal(runsIn(trace), '1 correct, 5 incorrect, 6 correct');
      assert.deepEqual([trace.firstError, judge.server.calls.some(isSecondLook)], [null, false]);
    });

    it('keeps a fault and goes on if the second look fails, or the user has set it aside', async () => {
      const target = targetOf(stepsOf(100, { 5: SLIP }));
      const unsure = judge.critic((call) => (isSecondLook(call) ? 'Hm.' : knowing(call)), ALONE);
      assert.equal(runsIn(await unsure.critique(target)), '1 correct, 5 incorrect, 6 correct');
      const dismissed = await judge.critic(knowing).critique(target, { dismissed: [4] });
      assert.equal(runsIn(dismissed), '1 correct, 5 not-asked, 6 correct');
    });

    it('begins every prompt with the same bytes, and repeats the steps before a window as they were', async () => {
      await judge
        .critic(knowing, ALONE)
        .critique(targetOf(stepsOf(600, { 590: SLIP }, ' Pears.'.repeat(20))));
      const prompts = judge.server.calls.map(({ body }) => JSON.stringify(body.messages));
      const setting = prompts[0]!.slice(0, prompts[0]!.indexOf('</problem>'));
      assert.ok(setting.includes(PROBLEM) && prompts.every((prompt) => prompt.startsWith(setting)));
      const windows = judge.server.calls.filter((call) => !isSecondLook(call)).map(({ prompt }) => prompt);
      const fresh = windows
        .slice(1)
        .filter(
          (prompt, at) => !prompt.startsWith(windows[at]!.slice(0, windows[at]!.lastIndexOf('</step>'))),
        );
      assert.ok(
        fresh.length > 0 && fresh.length <= windows.length / 2,
        `${fresh.length} of ${windows.length}`,
      );
      assert.ok(windows.every(({ length }, at) => length < 75_000 && (at < 8 || length > 48_000)));
    });

    it('judges every sentence of an answer from documents, whatever is wrong before it', async () => {
      const target = targetOf(stepsOf(70, { 2: SLIP, 69: SLIP }), { contexts: ['Ada has baskets.'] });
      const script: Script = ({ steps }) =>
        verdicts(...steps.map((step) => ({ step, verdict: step % 67 === 2 ? 'incorrect' : 'neutral' })));
      const trace = await judge.critic(script).critique(target);
      assert.equal(runsIn(trace), '1 neutral, 2 incorrect, 3 neutral, 69 incorrect, 70 neutral');
      assert.ok(
        judge.server.calls.every((call) => call.prompt.includes('Ada has baskets.') && !isSecondLook(call)),
      );
    });

    it("shows each window of an agent's run its rules, and what the user said long ago", async () => {
      const turns = Array.from({ length: 70 }, (_, at) => [
        {
          role: 'assistant',
          tool_calls: [{ id: `c${at}`, function: { name: 'look', arguments: `{"at":${at}}` } }],
        },
        { role: 'tool', tool_call_id: `c${at}`, content: 'A pear. '.repeat(200) },
      ]);
      const messages = [
        { role: 'system', content: 'Eat nothing.' },
        { role: 'user', content: 'Count the pears.' },
        ...turns[0]!,
        { role: 'user', content: 'Skip the green ones.' },
        ...turns.slice(1).flat(),
      ];
      const trace = await judge
        .critic(knowing)
        .critique({ file: 'run.jsonl', text: JSON.stringify({ messages }) });
      assert.equal(runsIn(trace), '1 correct');
      assert.ok(judge.server.calls.some(({ prompt }) => prompt.includes('are left out. Take')));
      assert.ok(judge.server.calls.every(({ prompt }) => /Eat nothing[^]*Skip the green/.test(prompt)));
    });
  });

  describe('asked about a few steps', () => {
    it('judges one alone, and does not ask again what a whole critique has said', async () => {
      const critic = judge.critic(faulting());
      assert.equal(
        runsIn(await critic.critique(targetOf(), { steps: 1 })),
        '1 not-asked, 2 correct, 3 not-asked',
      );
      await critic.critique(targetOf());
      assert.equal(runsIn(await critic.critique(targetOf(), { steps: 2 })), '1 correct');
      assert.deepEqual(asked(), ['2', '1']);
    });

    it('judges one beyond the error where it stopped, and keeps both', async () => {
      const [critic, target] = [judge.critic(knowing), targetOf(stepsOf(100, { 32: SLIP }))];
      await critic.critique(target);
      const trace = await critic.critique(target, { steps: 99 });
      assert.equal(runsIn(trace), '1 correct, 32 incorrect, 33 skipped, 97 correct');
      assert.deepEqual((await critic.known(target)).steps, trace.steps);
    });

    it('takes only the windows of suspects, where these are many', async () => {
      const steps = stepsOf(200, { 70: DOUBTED, 80: DOUBTED, 90: DOUBTED });
      const trace = await judge.critic(knowing).critique(targetOf(steps), { steps: 'suspects' });
      assert.deepEqual([runsIn(trace), asked()], ['1 not-asked, 65 correct, 97 not-asked', ['65']]);
    });
  });
});
