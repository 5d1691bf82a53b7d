import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import type { ChatReply, TryOptions } from '../../server/src/adapters/library/index';
import { FAILED_RUN, PASSED_RUN } from '../support/refund-runs';
import { crates, CURE, simulated, useModels } from './support';

const [failed, passed] = [FAILED_RUN, PASSED_RUN].map((line) => JSON.parse(line ?? ''));

function refund(amount: number): ChatReply {
  const given = { method: 'original', order_id: 'LC-2041', amount };
  return { text: '', calls: [{ name: 'issue_refund', arguments: JSON.stringify(given) }] };
}

describe("trying a prompt on an agent's run", () => {
  const { scratch, engine, critic, run } = useModels();
  const output = () => path.join(scratch.folder, 'new.jsonl');

  async function tryOn(records: object[], replies: ChatReply[], options: Partial<TryOptions> = {}) {
    const policy = simulated('agent', (_, count) => replies[(count - 1) % replies.length] ?? '');
    const result = await critic(policy).prompts.try(run(records), {
      prompt: CURE,
      output: output(),
      ...options,
    });
    return { ...result, requests: policy.requests };
  }

  it('replays the history up to the faulty call, and counts what the model does there now', async () => {
    const replies = [refund(82), refund(89), { text: 'Shall I?' }, { ...refund(82), isCutOff: true }];
    const { requests, replays, pairs, notes, problems } = await tryOn([failed, passed], replies);
    const [{ messages = [], tools = [] } = {}] = requests;
    assert.deepEqual(
      tools,
      failed.tools.map((tool: { function: object }) => tool.function),
    );
    assert.deepEqual(messages.map(({ role }) => role[0]).join(''), 'suaaau');
    assert.deepEqual([messages[0]?.content, messages.at(-1)?.content], [CURE, 'Yes, please.']);
    assert.deepEqual(messages[2]?.calls, [
      { name: 'get_order', arguments: '{"order_id": "2041"}', result: failed.messages[3].content },
    ]);
    assert.doesNotMatch(JSON.stringify(messages), /82|refunded/);
    assert.deepEqual(
      replays.map(({ step, isFirstError, samples, differs, matches }) => [
        step,
        isFirstError,
        samples,
        differs,
        matches,
      ]),
      [[3, true, 4, 2, 1]],
    );
    assert.deepEqual([requests.length, pairs, problems], [4, [], []]);
    assert.match(notes.join(), /Left out.*1 run/);
  });

  it('writes steps that check reads without the old reward, and that compare takes for no whole run', async () => {
    await tryOn([failed], [refund(82), refund(89), { text: 'Shall I?' }], { samples: 3 });
    const { traces } = await engine.checkText(readFileSync(output(), 'utf8'), { name: 'new.jsonl' });
    const errors = traces.map(({ findings }) =>
      findings.filter((each) => each.severity === 'error').map(({ rule }) => rule),
    );
    assert.deepEqual(errors, [[], ['unexpected-call'], []]);
    assert.deepEqual(
      traces.map(({ reward, outcome }) => reward ?? outcome),
      ['unknown', 'unknown', 'unknown'],
    );
    const { pairs, unpaired } = await engine.runs.compare(run([failed, passed]), output());
    assert.deepEqual(pairs, []);
    assert.match(unpaired.at(-1)?.reason ?? '', /one step/);
  });

  it('takes a right call beside a wrong one for no match', async () => {
    const both = { text: '', calls: [refund(82), refund(7)].flatMap(({ calls = [] }) => calls) };
    assert.equal((await tryOn([failed], [both])).replays[0]?.matches, 0);
  });

  it('samples the last reply of a run that lacks a call', async () => {
    const messages = [...failed.messages.slice(0, 8), { role: 'assistant', content: 'It is on its way.' }];
    const { requests, replays } = await tryOn(
      [{ ...failed, messages }],
      [refund(82), { text: 'It is on its way.' }],
    );
    assert.equal(requests[0]?.messages.at(-1)?.content, 'Yes, please.');
    assert.deepEqual([replays[0]?.differs, replays[0]?.matches], [2, 2]);
  });

  it('offers the tools that were called where none are declared, and never those only expected', async () => {
    const expected_calls = [...failed.expected_calls, { name: 'send_voucher', arguments: { worth: 5 } }];
    const { requests, notes } = await tryOn([{ ...failed, tools: undefined, expected_calls }], [refund(82)]);
    assert.deepEqual(
      requests[0]?.tools?.map(({ name }) => name),
      ['get_order', 'issue_refund'],
    );
    assert.match(JSON.stringify(requests[0]?.tools), /"amount":\{"type":"number"\}/);
    assert.match(notes.join(), /declares no tools/);
  });

  it('says only how often it differs where no call is expected, beside the other traces of the file', async () => {
    const { replays, pairs } = await tryOn(
      [{ ...failed, expected_calls: undefined }, ...crates(1)],
      [refund(82)],
    );
    assert.deepEqual([replays[0]?.isFirstError, replays[0]?.differs, replays[0]?.matches], [false, 4, null]);
    assert.deepEqual(
      pairs.map(({ id }) => id),
      ['van-0'],
    );
  });

  it('replays a rewarded conversation that has no tools, and takes that for no whole run either', async () => {
    const messages = ['Hello.', 'How can I help?', 'Where is my bell?', 'I do not know.'].map(
      (content, at) => ({
        role: at % 2 === 0 ? 'user' : 'assistant',
        content,
      }),
    );
    const { requests, replays, unpaired } = await tryOn(
      [{ task_id: 'bell', reward: 0, messages }],
      [{ text: 'It comes today.' }],
    );
    assert.deepEqual([requests[0]?.messages.slice(1), requests[0]?.tools], [messages.slice(0, 3), undefined]);
    assert.deepEqual(
      [replays[0]?.differs, unpaired.every(({ reason }) => reason.includes('one step'))],
      [4, true],
    );
  });

  it('refuses a model that would not be given the tools', async () => {
    const { prompts } = critic({ ...simulated('plain', () => ''), takesTools: false });
    await assert.rejects(prompts.estimateTry(run([failed]), { prompt: CURE }), /cannot be given tools/);
  });
});
