import assert from 'node:assert/strict';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { answerRecord, PASSAGES } from '../support/grounded';
import { verdicts } from '../support/scripted-judge';
import { useJudge } from './support';

describe('a judge on an answer from documents', () => {
  const judge = useJudge();
  const text = `${JSON.stringify(answerRecord(['Otters live in the river.']))}\n`;
  const stepBy = async (verdict: string, source: string) => {
    const critic = judge.critic(() => verdicts({ step: 1, verdict, source }));
    return (await critic.critique({ file: 'run.jsonl', text, map: { context: 'contexts' } })).steps[0]!;
  };

  it('gets the passages, and quotes the one that it relies on', async () => {
    const { critique, label } = await stepBy('correct', 'home to otters');
    const quoted = TextDocument.create('', '', 0, text).getText(critique!.source!.range!);
    assert.deepEqual([label, quoted], ['correct', 'home to otters']);
    assert.ok(judge.server.calls[0]!.prompt.includes(`<context from="passage 3">\n${PASSAGES[2]}`));
  });

  it('cannot pass a sentence without one', async () => {
    assert.match((await stepBy('correct', '')).unjudged!.cause, /quoted no passage/);
  });

  it('cannot make one up', async () => {
    assert.match((await stepBy('correct', 'Otters abound.')).unjudged!.cause, /in no passage/);
  });

  it('needs none to find a sentence unsupported', async () => {
    assert.equal((await stepBy('incorrect', '')).label, 'incorrect');
  });
});
