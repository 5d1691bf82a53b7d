import assert from 'node:assert/strict';
import { ChatError, type CriticOptions, type ImproveOptions } from '../../server/src/adapters/library/index';
import { FAILED_RUN } from '../support/refund-runs';
import {
  crates,
  cratesAnswer,
  CURE,
  OLD_PROMPT,
  proposing,
  simulated,
  slipping,
  textOf,
  useModels,
  type Behaviour,
} from './support';

const HARM = 'Guess quickly.';
const flawed: Behaviour = (request) =>
  textOf(request).includes(HARM) ? cratesAnswer(textOf(request), false) : slipping(request);
/** It knows the cure only if it is shown the flaw. */
const advising: Behaviour = (request) =>
  proposing(HARM, ...(/false-equation\): \d+ of/.test(textOf(request)) ? [CURE] : []));
const vansIn = (text: string): string[] => text.match(/\d+(?= crates)/g) ?? [];

describe('improving a prompt', () => {
  const { scratch, critic, run } = useModels();

  async function improve(
    file: string,
    [answer, advise]: Behaviour[] = [],
    options: Partial<ImproveOptions> = {},
    limits: CriticOptions = {},
  ) {
    const [policy, judge] = [simulated('clerk', answer ?? flawed), simulated('adviser', advise ?? advising)];
    const result = await critic(policy, limits).prompts.improve(file, {
      judge: critic(judge, limits),
      budget: 120,
      ...options,
    });
    return { ...result, answered: policy.requests, asked: judge.requests };
  }

  it('finds the cure for a known flaw, drops what harms, and shows the gain on other problems', async () => {
    const { prompt, accepted, heldOut, changes, summary, usage, budget } = await improve(
      run(crates(40)),
      [],
      { budget: 200 },
    );
    assert.deepEqual([prompt, accepted], [`${OLD_PROMPT}\n${CURE}`, true]);
    assert.deepEqual(
      changes.slice(0, 2).map(({ isKept }) => isKept),
      [false, true],
    );
    const { problems, before, after, interval } = heldOut;
    assert.ok(problems === 20 && before! < 0.65 && after! > 0.9 && interval!.low > 0, summary);
    assert.match(summary, /^Better: on 20 held-out problems/);
    assert.ok(usage.calls <= budget);
  });

  it('shows the judge no held-out problem, even a copy of one, and no reference', async () => {
    const records = crates(24).map((record) => ({
      ...record,
      reference: `Secretly so.\n#### ${record['reference']}`,
    }));
    const copies = records.map((record, at) => ({
      ...record,
      id: `copy-${at}`,
      problem: ` ${crates(24)[at]?.['problem']}`
        .toUpperCase()
        .replace(/HOLDS|CRATES/g, (word) => word.toLowerCase()),
    }));
    const unexplained: Behaviour = (request) =>
      textOf(request).includes(CURE) ? cratesAnswer(textOf(request), true) : 'I would say so.\n\nAnswer: 5';
    const { answered, asked, heldOut } = await improve(run([...records, ...copies]), [
      unexplained,
      () => proposing(CURE),
    ]);
    const tested = answered.slice(-2 * 2 * heldOut.problems).map(textOf);
    const [shown, held] = [asked.map(textOf).join(), new Set(tested.flatMap(vansIn))];
    assert.deepEqual([heldOut.problems, held.size], [12, 12]);
    assert.ok(vansIn(shown).length > 0 && vansIn(shown).every((van) => !held.has(van)));
    assert.ok(
      answered.slice(0, -tested.length).every((request) => !held.has(vansIn(textOf(request))[0] ?? '')),
    );
    assert.equal(tested.filter((text) => text.includes(CURE)).length, tested.length / 2);
    assert.doesNotMatch(shown + answered.map(textOf).join(), /Secretly|\b[34]\d{3}\b/);
  });

  it('takes nothing from the old answers, however bad they were', async () => {
    const wrong = crates(24).map((record) => ({ ...record, response: 'Answer: 0' }));
    const { accepted, summary, asked } = await improve(run(wrong), [
      (request) => cratesAnswer(textOf(request), true),
    ]);
    assert.deepEqual([accepted, asked], [false, []]);
    assert.match(summary, /Every fresh answer was right/);
  });

  it('does not accept a change that helps only where it was learnt', async () => {
    const seen = new Set<string>();
    let isTesting = false;
    const rote: Behaviour = (request) => {
      const [text, [van = ''] = []] = [textOf(request), vansIn(textOf(request))];
      if (!isTesting) seen.add(van);
      return cratesAnswer(text, text.includes(CURE) && seen.has(van));
    };
    const onProgress = ({ stage }: { stage: string }) => (isTesting = stage.includes('held-out'));
    const { prompt, accepted, summary } = await improve(run(crates(24)), [rote], { onProgress });
    assert.deepEqual([prompt.includes(CURE), accepted], [true, false]);
    assert.match(summary, /^Not shown to be better/);
  });

  it('never exceeds its budget, although calls are retried, and counts no failed call as wrong', async () => {
    const file = run(crates(40));
    for (const budget of [30, 75, 200]) {
      const shaky: Behaviour = (request, count) => {
        if (count % 3 === 0) throw new ChatError('busy', 'It is down.');
        return cratesAnswer(textOf(request), textOf(request).includes(CURE));
      };
      const mumbling: Behaviour = (_, count) => (count % 2 ? 'Hm.' : proposing(CURE));
      const { answered, asked, usage, heldOut } = await improve(file, [shaky, mumbling], { budget });
      assert.ok(
        usage.calls === answered.length + asked.length && usage.calls <= budget,
        `${usage.calls} of ${budget}`,
      );
      assert.equal(heldOut.after ?? 1, 1);
    }
  });

  it('accepts nothing when cancelled, and resumes to the same end', async () => {
    const [file, limits] = [run(crates(24)), { cacheFolder: scratch.folder }];
    const whole = await improve(file);
    const stop = new AbortController();
    const stopping: Behaviour = (request, count) => (
      count === whole.answered.length - 5 && stop.abort(),
      flawed(request, count)
    );
    const first = await improve(file, [stopping], { signal: stop.signal }, limits);
    assert.deepEqual([first.isCancelled, first.accepted, first.heldOut.interval], [true, false, null]);
    const second = await improve(file, [], {}, limits);
    assert.deepEqual([second.summary, second.asked], [whole.summary, []]);
    assert.ok(second.answered.length <= 10);
  });

  it('replaces the words that the judge names, tags and dollars as they are', async () => {
    const change = {
      reason: '',
      replaces: 'Use ‹answer> tags.',
      instruction: `${CURE} Put $& in ‹answer> tags.`,
    };
    const prompt = 'Be brief. Use <answer> tags. Be kind.';
    const result = await improve(run(crates(24)), [flawed, () => JSON.stringify({ changes: [change] })], {
      prompt,
    });
    assert.equal(result.prompt, `Be brief. ${CURE} Put $& in <answer> tags. Be kind.`);
  });

  it("improves an agent's step against its expected call, which the judge never sees", async () => {
    const runs = Array.from({ length: 16 }, (_, task) => ({
      ...JSON.parse(FAILED_RUN ?? ''),
      task_id: `t${task}`,
    }));
    const agent: Behaviour = (request) => {
      const given = {
        order_id: 'LC-2041',
        amount: textOf(request).includes(CURE) ? 82 : 89,
        method: 'original',
      };
      return { text: '', calls: [{ name: 'issue_refund', arguments: JSON.stringify(given) }] };
    };
    const { accepted, asked } = await improve(run(runs), [agent, () => proposing(CURE)]);
    assert.ok(accepted);
    assert.match(textOf(asked[0]!), /issue_refund.*89/);
    assert.doesNotMatch(textOf(asked[0]!), /82/);
  });

  it('reports a judge that fails, and changes nothing', async () => {
    const { prompt, problems, summary } = await improve(run(crates(12)), [flawed, () => 'No idea.']);
    assert.deepEqual([prompt, summary], [OLD_PROMPT, 'The prompt stays as it is. The judge failed.']);
    assert.match(problems[0]?.message ?? '', /^The judge failed: .*malformed/);
  });

  it('refuses too few problems, a run that it cannot grade, and too small a budget', async () => {
    const never: Behaviour[] = [() => assert.fail('A call was made.')];
    await assert.rejects(
      improve(run([...crates(11), ...crates(11)]), never),
      /has 11 problems that can be graded/,
    );
    const graded = crates(20).map((record) => ({ ...record, reference: undefined, is_correct: true }));
    await assert.rejects(improve(run(graded), never), /No new answer could be graded/);
    await assert.rejects(improve(run(crates(20)), never, { budget: 29 }), /at least 30 calls/);
  });
});
