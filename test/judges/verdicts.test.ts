import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { Engine, openAiBackend } from '../../server/src/adapters/library/index';
import { faulting, SCRIPTED_MODEL, type Script } from '../support/scripted-judge';
import { describeWithShared, sharedPath } from '../support/shared';
import { FAULT, outcomes, PROBLEM, STEPS, targetOf, useJudge } from './support';

const linesOf = (records: readonly object[]) =>
  records.map((record) => `${JSON.stringify(record)}\n`).join('');

describe('a judge that gives no verdict', () => {
  const judge = useJudge(() => 0.99);
  const FAILURES: Record<string, [Script, RegExp]> = {
    errors: [() => ({ status: 400, text: 'No such luck.' }), /No such luck/],
    refuses: [() => "I'm sorry, but I can't help with that.", /refused/],
  };
  for (const [how, [script, cause]] of Object.entries(FAILURES)) {
    it(`leaves no step correct, and no trace clean, when it ${how}`, async () => {
      const trace = await judge.critic(script).critique(targetOf());
      assert.deepEqual(outcomes(trace), ['failed', 'failed', 'failed']);
      assert.ok([trace, ...trace.steps].every(({ label }) => label === 'uncertain'));
      assert.match(trace.steps[0]!.unjudged!.cause, cause);
      assert.match(trace.summary, /the judge failed on 3 of 3 steps/);
      assert.doesNotMatch(trace.summary, /no error found/);
    });
  }
});

describe('critiques that are already known', () => {
  const judge = useJudge((text) => (text === STEPS[1] ? 0.99 : 0.9));
  const wrong = { id: 'wrong', problem: PROBLEM, steps: STEPS };
  const other = { id: 'other', problem: PROBLEM, steps: ['She has fewer.', 'The answer is 7.'] };
  const critiqued = async () => {
    const critic = judge.critic(faulting({ 2: FAULT }));
    await critic.critique(targetOf());
    judge.server.calls.length = 0;
    return critic;
  };

  it('decide a ranking, which says so, at no call', async () => {
    const file = judge.scratch.write('run.jsonl', linesOf([{ ...wrong, steps: STEPS }, other]));
    const { groups, critiques } = await judge.engine.runs.rank([file], { judge: await critiqued() });
    assert.deepEqual([groups[0]?.best, critiques?.traces, judge.server.calls.length], ['other', 1, 0]);
  });

  it('decide a comparison, once both sides have one', async () => {
    const before = judge.scratch.write('old.jsonl', linesOf([{ ...other, id: 'p' }]));
    const after = judge.scratch.write('new.jsonl', linesOf([{ ...wrong, id: 'p' }]));
    const critiquesBy = await critiqued();
    const compared = async () => {
      const { pairs, critiques } = await judge.engine.runs.compare(before, after, { critiquesBy });
      return [pairs[0]?.change, pairs[0]?.basis, critiques?.traces];
    };
    assert.deepEqual(await compared(), ['same', 'errors', 1]);
    await judge.critic(faulting()).critique(targetOf(other.steps));
    assert.deepEqual(await compared(), ['worse', 'critiques', 2]);
  });

  it('are found anywhere in a long, compressed file', async () => {
    const others = Array.from({ length: 60 }, (_, id) => ({ ...other, id, problem: `Problem ${id}?` }));
    const path = judge.scratch.write('run.jsonl.gz', gzipSync(linesOf([...others, wrong])));
    const faulted = [];
    for await (const { id, findings } of (await critiqued()).knownIn({ path, name: path }))
      if (findings.length > 0) faulted.push(id);
    assert.deepEqual(faulted, ['wrong']);
  });
});

describe('measuring a slow judge', () => {
  const judge = useJudge();

  it('finishes a trace before it begins the next, so that an interruption loses little', async () => {
    const rows = ['Ada', 'Bea', 'Cy'].map((id) => ({
      id,
      problem: `${id}: ${PROBLEM}`,
      steps: STEPS,
      label: 1,
    }));
    const misquotesAtFirst: Script = (call) =>
      faulting({ 2: call.body.messages.length > 2 ? FAULT : { quote: 'twelve dozen' } })(call);
    await judge
      .critic(misquotesAtFirst, { concurrency: 1 })
      .evaluate(judge.scratch.write('set.jsonl', linesOf(rows)));
    assert.deepEqual(
      judge.server.calls.map(({ prompt }) => rows.find(({ problem }) => prompt.includes(problem))!.id),
      ['Ada', 'Ada', 'Bea', 'Bea', 'Cy', 'Cy'],
    );
  });
});

describeWithShared('a judge that answers with the true labels', () => {
  const judge = useJudge();

  it('is not overruled by the built-in scorer', async function () {
    this.timeout(240_000);
    const rows = readFileSync(sharedPath('data/dev/processbench.jsonl'), 'utf8')
      .trim()
      .split('\n')
      .filter((_, index) => index % 12 === 0)
      .map((line) => JSON.parse(line));
    const lettersOf = (text: string) => text.replace(/[^a-z\d]/gi, '');
    judge.server.script = (call) => {
      const prompt = lettersOf(call.prompt);
      const { label } = rows.find(({ steps }) =>
        steps.every((step: string) => prompt.includes(lettersOf(step))),
      );
      return { text: faulting(label < 0 ? {} : { [label + 1]: {} })(call), manner: 'plain' };
    };
    const engine = new Engine();
    try {
      const critic = engine.critic(openAiBackend({ url: judge.server.url, model: SCRIPTED_MODEL }), {
        cacheFolder: null,
      });
      const { f1 } = await critic.evaluate(judge.scratch.write('dev.jsonl', linesOf(rows)), {
        method: 'whole',
      });
      assert.ok(f1 !== null && f1 >= 95, `F1 is ${f1}.`);
    } finally {
      engine.dispose();
    }
  });
});
