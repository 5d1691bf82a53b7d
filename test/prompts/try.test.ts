import assert from 'node:assert/strict';
import { existsSync, linkSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { ChatError, type CriticOptions, type TryOptions } from '../../server/src/adapters/library/index';
import {
  crates,
  cratesAnswer,
  CURE,
  OLD_PROMPT,
  simulated,
  textOf,
  useModels,
  type Behaviour,
} from './support';

const right: Behaviour = (request) => cratesAnswer(textOf(request), true);
const FERRY = 'The ferry leaves the north pier at seven every morning, and returns before dusk.';
const MARKET = 'The market opens on Saturdays in the square behind the old town hall.';

describe('trying a prompt', () => {
  const { scratch, engine, critic, run } = useModels();
  const output = () => path.join(scratch.folder, 'new.jsonl');

  async function tryOn(
    file: string,
    behave = right,
    options: Partial<TryOptions> = {},
    limits: CriticOptions = {},
  ) {
    const policy = simulated('clerk', behave);
    const result = await critic(policy, limits).prompts.try(file, {
      prompt: CURE,
      output: output(),
      ...options,
    });
    const text = existsSync(output()) ? readFileSync(output(), 'utf8') : '';
    const { traces } = await engine.checkText(text, { name: 'new.jsonl' });
    return { ...result, requests: policy.requests, text, traces };
  }

  it('sends each problem under the new prompt alone, and reports what compare does', async () => {
    const file = run(crates(4));
    const { requests, traces, policy, output: written, only, calls, ...rest } = await tryOn(file);
    assert.deepEqual(requests[0]?.messages, [
      { role: 'system', content: CURE },
      { role: 'user', content: crates(1)[0]?.['problem'] },
    ]);
    assert.deepEqual([policy, written, only], ['clerk', output(), null]);
    assert.deepEqual(calls, { planned: 4, answered: 4, failed: 0 });
    assert.deepEqual(
      traces.map(({ id, outcome }) => `${id} ${outcome}`),
      crates(4).map(({ id }) => `${id} correct`),
    );
    const comparison = await engine.runs.compare(file, output());
    assert.deepEqual(comparison.better, ['van-0', 'van-2']);
    assert.deepEqual({ ...rest, ...comparison }, rest);
  });

  it('keeps the reference and the topic, and no old verdict, and sends none of them', async () => {
    const verdicts = {
      is_correct: true,
      score: 0.93,
      reward: 0.93,
      label: 0,
      judge_comment: 'Splendid work.',
    };
    const record = { ...crates(1)[0], reference: ['3737', 'ZEBRA'], level: 3, ...verdicts };
    const { requests, text, traces } = await tryOn(run([record]), (request) =>
      cratesAnswer(textOf(request), false),
    );
    assert.doesNotMatch(JSON.stringify(requests[0]?.messages), /3737|ZEBRA|3747|Splendid/);
    assert.doesNotMatch(text, /correct|score|reward|label|Splendid|0\.93/);
    assert.deepEqual(
      [JSON.parse(text).reference, JSON.parse(text).metadata],
      [['3737', 'ZEBRA'], { level: 3 }],
    );
    assert.deepEqual([traces[0]?.outcome === 'correct', traces[0]?.disputedGrade], [false, null]);
  });

  it('carries passages, earlier turns and options, so that each trace pairs with its own', async () => {
    const turns = [
      { role: 'user', content: 'What is 1 + 1?' },
      { role: 'assistant', content: 'It is 2.' },
      { role: 'user', content: 'And twice that?' },
    ];
    const file = run([
      { question: 'When does it go?', contexts: [{ id: 4, text: FERRY }], answer: 'At seven.' },
      { question: 'When does it go?', contexts: [MARKET], answer: 'On Saturdays.' },
      {
        messages: [
          { role: 'system', content: OLD_PROMPT },
          ...turns,
          { role: 'assistant', content: 'It is 5.' },
        ],
      },
      { question: 'Which is a fruit?', choices: ['oak', 'fig'], answer_index: 1, response: 'Answer: A' },
    ]);
    const { requests, pairs, unpaired, traces } = await tryOn(file, () => 'Answer: B');
    assert.deepEqual(
      requests.map(({ messages }) => messages.slice(1)),
      [
        [{ role: 'user', content: `[4] ${FERRY}\n\nWhen does it go?` }],
        [{ role: 'user', content: `[1] ${MARKET}\n\nWhen does it go?` }],
        turns,
        [{ role: 'user', content: 'Which is a fruit?\nA. oak\nB. fig' }],
      ],
    );
    assert.deepEqual(unpaired, []);
    assert.deepEqual(pairs.map((pair) => `${pair.old.id}${pair.new.id}`).sort(), ['00', '11', '22', '33']);
    assert.equal(traces[3]?.outcome, 'correct');
  });

  it('keeps the passages that were pasted into the old system prompt', async () => {
    const records = [FERRY, MARKET].map((passage, id) => ({
      id,
      system: `${OLD_PROMPT}\n\n<document>\n${passage}\n</document>`,
      question: 'When is it?',
      response: 'It is at seven every morning.',
    }));
    const file = run(records);
    const { prompt, variants } = await engine.runs.prompt(file);
    assert.ok(
      prompt?.startsWith(OLD_PROMPT) && !/ferry|market/.test(prompt) && variants === 1,
      String(prompt),
    );
    const { requests, pairs } = await tryOn(file);
    assert.deepEqual(
      requests.map(textOf),
      [FERRY, MARKET].map((passage) => `${CURE}\n[1] ${passage}\n\nWhen is it?`),
    );
    assert.equal(pairs.length, 2);
  });

  it("is read without the field map of the run's own files", async () => {
    scratch.write(
      'steplint.jsonc',
      '{"fields": {"*.jsonl": {"id": "n", "problem": "a", "response": "b", "reference": "c"}}}',
    );
    const file = run(
      crates(2).map(({ id, problem, response, reference }) => ({
        n: id,
        a: problem,
        b: response,
        c: reference,
      })),
    );
    const { better, problems } = await tryOn(file);
    assert.deepEqual([better, problems], [['van-0'], []]);
  });

  it('draws a sample of its own for each sample of a problem', async () => {
    const [record = {}] = crates(1);
    const { requests, pairs } = await tryOn(
      run([record, record]),
      right,
      { samples: 3 },
      { cacheFolder: scratch.folder },
    );
    assert.equal(new Set(requests.map(({ seed }) => seed)).size, 6);
    assert.deepEqual(
      pairs.map(({ samples }) => samples),
      [{ old: { count: 2, good: 0 }, new: { count: 6, good: 6 } }],
    );
  });

  it('tries the failed traces or chosen ones, compares only those, and warns of chance', async () => {
    const file = run(crates(6));
    const failed = await tryOn(file, right, { failed: true });
    assert.deepEqual([failed.better, failed.unpaired, failed.lacking], [['van-0', 'van-2', 'van-4'], [], []]);
    assert.match(failed.notes.join(), /by chance alone/);
    const chosen = await tryOn(file, right, { ids: ['van-1'], digests: failed.only?.slice(0, 1) });
    assert.deepEqual([chosen.traces.map(({ id }) => id), chosen.notes], [['van-0', 'van-1'], []]);
    await assert.rejects(tryOn(file, right, { ids: ['van-9'] }), /No trace has the id "van-9"/);
    await assert.rejects(tryOn(file, right, { ids: ['van-1'], failed: true }), /No trace has failed/);
  });

  it('counts a failed call as that and in no figure, and asks only for it the next time', async () => {
    const [file, limits] = [run(crates(4)), { cacheFolder: scratch.folder }];
    const failing: Behaviour = (request, count) => {
      if (textOf(request).includes('102 crates')) throw new ChatError('busy', 'It is down.');
      return right(request, count);
    };
    const first = await tryOn(file, failing, {}, limits);
    assert.deepEqual(first.calls, { planned: 4, answered: 3, failed: 1 });
    assert.deepEqual([first.worse, first.lacking, first.changes.accuracy?.new], [[], ['van-1'], 1]);
    assert.deepEqual(first.problems, [{ file, line: 1, message: 'The call failed: It is down.' }]);
    const second = await tryOn(file, right, {}, limits);
    assert.deepEqual([second.requests.length, second.traces.length, second.problems], [1, 4, []]);
  });

  it('leaves an earlier result as it is if no reply comes', async () => {
    const file = run(crates(2));
    const { text } = await tryOn(file);
    const result = await tryOn(file, () => {
      throw new ChatError('refused', 'The key is wrong.');
    });
    assert.deepEqual([result.output, result.text, result.calls.failed, result.pairs], [null, text, 2, []]);
  });

  it('keeps thinking, a cut-off and an empty reply as what they are', async () => {
    const replies = [
      { thinking: 'Let me multiply 101 by 37.', text: 'Answer: 3737' },
      { thinking: 'Let me multiply 102 by', text: '', isCutOff: true },
      { text: '' },
      { text: '<think>It is 104 * 37 = 3848.</think>Answer: 3848' },
    ];
    const { traces, problems } = await tryOn(run(crates(4)), (_, count) => replies[count - 1] ?? '');
    assert.deepEqual(problems, []);
    assert.deepEqual(
      traces.map(({ steps, outcome }) => `${steps[0]?.kind} ${outcome}`),
      ['thinking correct', 'thinking cut-off', 'undefined no-answer', 'thinking correct'],
    );
  });

  it('states its cost first, and keeps what it has when cancelled', async () => {
    const [file, limits] = [run(crates(6)), { cacheFolder: scratch.folder, concurrency: 1 }];
    const declining = ({ most }: { most: number }) => Promise.reject(new Error(`Not ${most}.`));
    await assert.rejects(
      tryOn(file, () => assert.fail('A call was made.'), { beforeCalls: declining }),
      /Not 6/,
    );
    const stop = new AbortController();
    const stopping: Behaviour = (request, count) => (count === 3 && stop.abort(), right(request, count));
    const first = await tryOn(file, stopping, { signal: stop.signal }, limits);
    assert.deepEqual([first.isCancelled, first.calls.failed, first.traces.length], [true, 0, 2]);
    const done: number[] = [];
    const second = await tryOn(file, right, { onProgress: (progress) => done.push(progress.done) }, limits);
    assert.deepEqual([second.requests.length, second.traces.length, done], [4, 6, [0, 1, 2, 3, 4, 5, 6]]);
  });

  it('does not give a run its own answers back from the cache', async () => {
    const limits = { cacheFolder: scratch.folder };
    const { text } = await tryOn(run(crates(2)), () => 'Answer: 1', {}, limits);
    const again = await tryOn(scratch.write('first.jsonl', text), right, {}, limits);
    assert.deepEqual(again.better, ['van-0', 'van-1']);
  });

  it("replaces no file of the user's unasked, and no input at all", async () => {
    const [file, prompt, notes] = [
      run(crates(2)),
      scratch.write('p.txt', CURE),
      scratch.write('notes.txt', 'Mine.'),
    ];
    linkSync(file, `${file}.link`);
    const never: Behaviour = () => assert.fail('A call was made.');
    for (const input of [file, `${file}.link`, prompt])
      await assert.rejects(
        tryOn(file, never, { output: input, keep: [prompt], overwrite: true }),
        /one of the inputs/,
      );
    await assert.rejects(tryOn(file, never, { output: notes }), /already exists/);
    await assert.rejects(tryOn(file, never, { output: path.join(notes, 'new.jsonl') }), /not a folder/);
    const { text } = await tryOn(file);
    await assert.rejects(
      tryOn(file, never, { output: scratch.write('mixed.jsonl', `${text}{}\n`) }),
      /already exists/,
    );
    assert.equal((await tryOn(file, right, { output: notes, overwrite: true })).output, notes);
  });

  it('says which traces it cannot run again', async () => {
    const picture = [{ type: 'image_url' }, { type: 'text', text: 'How many figs are shown?' }];
    const messages = [
      { role: 'user', content: picture },
      { role: 'assistant', content: 'Answer: 3' },
    ];
    const { problems, calls } = await tryOn(run([...crates(1), { response: '2 + 2 = 4' }, { messages }]));
    assert.equal(calls.planned, 1);
    assert.match(
      problems.map(({ line, message }) => `${line} ${message}`).join('\n'),
      /^1 .*problem is missing.*\n2 .*image/,
    );
  });
});
