import assert from 'node:assert/strict';
import { TextDocument } from 'vscode-languageserver-textdocument';
import type { Declined, Rewrite } from '../../server/src/adapters/library/index';
import { SLIPPED_DOCUMENT, SOUND_DOCUMENT, SOUND_STEPS } from '../support/plums';
import { faulting, type Script } from '../support/scripted-judge';
import { FAULT, PROBLEM, REWRITE, STEPS, targetOf, useJudge } from './support';

const redraft =
  (steps: string[], closing?: string): Script =>
  () =>
    JSON.stringify({ steps, closing });

function applied(text: string, offer: Rewrite | Declined): string {
  assert.ok('edits' in offer, JSON.stringify(offer));
  const document = TextDocument.create('', '', 0, text);
  assert.equal(document.getText(offer.expected.range), offer.expected.text);
  return TextDocument.applyEdits(document, [...offer.edits]);
}

describe('a rewrite', () => {
  const judge = useJudge((text) => (text === REWRITE ? 0.95 : 0.6));
  const document = { file: 'plums.trace', text: SLIPPED_DOCUMENT, force: true };

  it("of one step comes from its critique at no cost, is judged anew, and changes only that record's string", async () => {
    const text = targetOf(['Other.'], { id: 'first' }).text + targetOf().text;
    const [, trace] = (await judge.engine.checkText(text, { name: 'run.jsonl' })).traces;
    const target = { file: 'run.jsonl', text, trace };
    const critic = judge.critic((call) => faulting(call.prompt.includes(REWRITE) ? {} : { 2: FAULT })(call));
    await critic.critique(target, { steps: 1 });
    const offer = (await critic.rewrite(target, { step: 1, extent: 'step' })) as Rewrite;
    assert.equal(applied(text, offer), text.replace(STEPS[1]!, REWRITE));
    assert.deepEqual(
      [offer.before.verdict, offer.after.verdict, judge.server.calls.length],
      ['incorrect', 'correct', 2],
    );
  });

  it('from a step on reaches the answer, and keeps the line ends', async () => {
    const text = SLIPPED_DOCUMENT.replaceAll('\n', '\r\n');
    const offer = await judge
      .critic(redraft(SOUND_STEPS.slice(1), '79'))
      .rewrite({ ...document, text }, { step: 1, extent: 'rest' });
    assert.equal(applied(text, offer), SOUND_DOCUMENT.replaceAll('\n', '\r\n'));
    assert.deepEqual(
      [(offer as Rewrite).before.outcome, (offer as Rewrite).after.outcome],
      ['incorrect', 'correct'],
    );
    assert.doesNotMatch(judge.server.calls[0]!.prompt, /79/);
  });

  for (const steps of [[REWRITE], [REWRITE, 'She has "7".', 'That is\nall.', 'Done.']]) {
    it(`may put ${steps.length} steps in the place of 2 in a list`, async () => {
      const offer = await judge.critic(redraft(steps)).rewrite(targetOf(), { step: 1, extent: 'rest' });
      assert.deepEqual(JSON.parse(applied(targetOf().text, offer)).steps, [STEPS[0], ...steps]);
    });
  }

  it('may shorten a numbered list', async () => {
    const offer = await judge
      .critic(redraft(['That leaves 7 * 12 - 5 = 79.'], '79'))
      .rewrite(document, { step: 1, extent: 'rest' });
    assert.match(
      applied(document.text, offer),
      /plums\.\n2\. That leaves 7 \* 12 - 5 = 79\.\n\nAnswer: 79\n/,
    );
  });

  it('keeps thinking and reply apart', async () => {
    const text = JSON.stringify({
      problem: PROBLEM,
      response: `<think>\n${STEPS.join('\n\n')}\n</think>\nShe has 17.`,
    });
    const offer = await judge
      .critic(redraft([REWRITE], 'She has 7.'))
      .rewrite({ file: 'a.jsonl', text }, { step: 1, extent: 'rest' });
    assert.equal(
      JSON.parse(applied(text, offer)).response,
      `<think>\n${STEPS[0]}\n\n${REWRITE}\n</think>\nShe has 7.`,
    );
  });

  it('that fails a check is sent back once', async () => {
    const script: Script = (call) =>
      redraft([call.index === 0 ? 'That is 7 * 12 = 86 plums.' : SOUND_STEPS[1]!])(call);
    const offer = await judge.critic(script).rewrite(document, { step: 1, extent: 'step' });
    assert.match(applied(document.text, offer), /7 \* 12 = 84/);
    assert.match(judge.server.calls[1]!.prompt, /84, not 86/);
  });

  for (const [name, script, why] of [
    ['keeps a slip', redraft(['That is 7 * 12 = 86 plums.']), /failed the checks twice.*84, not 86/],
    ['plants a reference', redraft(['That is 84.\n\nReference: 83']), /changes how the rest/],
    ['changes nothing', redraft(['That is 7 * 12 = 88 plums.']), /change nothing/],
    ['never comes', () => ({ status: 500 }), /HTTP 500/],
  ] as const) {
    it(`is not offered if it ${name}`, async () => {
      const offer = await judge.critic(script).rewrite(document, { step: 1, extent: 'step' });
      assert.match((offer as Declined).declined, why);
    });
  }

  it('with a slip is left out of a critique', async () => {
    const trace = await judge
      .critic(faulting({ 2: { ...FAULT, rewrite: 'So 12 - 5 = 8.' } }))
      .critique(targetOf());
    assert.deepEqual(
      [trace.steps[1]!.critique!.verdict, trace.steps[1]!.critique!.rewrite],
      ['incorrect', null],
    );
  });
});

describe('a prompt change', () => {
  const judge = useJudge();
  const chat = (content: string) => {
    const messages = [
      { role: 'system', content: 'Be brief. Never show working.' },
      { role: 'user', content: PROBLEM },
      { role: 'assistant', content },
    ];
    return { file: 'chat.jsonl', text: JSON.stringify({ messages }) };
  };

  it('is drawn from the faults of many traces and their system prompt', async () => {
    const critic = judge.critic(faulting({ 2: FAULT }));
    const traces = [
      await critic.critique(chat(STEPS.join('\n\n'))),
      await critic.known(chat('So 12 - 5 = 8 pears.\n\nShe has 8.')),
    ];
    const changes = [
      { reason: 'Slips hide.', replaces: 'Never show working.', instruction: 'Show each calculation.' },
      { reason: 'It misread.', replaces: 'Not in the prompt', instruction: 'Name the operation first.' },
    ];
    judge.server.script = () => JSON.stringify({ changes });
    const suggestion = await critic.suggestPrompt(traces);
    assert.ok('changes' in suggestion);
    assert.deepEqual(suggestion.changes, [changes[0], { ...changes[1], replaces: null }]);
    assert.deepEqual([suggestion.faults, suggestion.traces], [2, 2]);
    assert.match(judge.server.calls.at(-1)!.prompt, /<prompt>\nBe brief[^]*is backwards[^]*is 7, not 8/);
  });

  it('costs no call where nothing is wrong', async () => {
    const critic = judge.critic(faulting());
    assert.ok('declined' in (await critic.suggestPrompt([await critic.known(targetOf())])));
    assert.equal(judge.server.calls.length, 0);
  });
});
