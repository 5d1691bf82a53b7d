import assert from 'node:assert/strict';
import type { CodeAction, Hover, MarkupContent, TextDocumentEdit } from 'vscode-languageserver';
import { markText } from '../../server/src/protocol/marks';
import type { CurrentTrace } from '../../server/src/protocol/pages';
import { eventually } from '../support/eventually';
import { recordOf, SLIPPED_DOCUMENT, SLIPPED_STEPS, SOUND_DOCUMENT, SOUND_STEPS } from '../support/plums';
import { type Client, connect, RICH_CLIENT } from './connection';

describe('the language server, for our own client', () => {
  let client: Client;
  before(async () => void (client = await connect(RICH_CLIENT)));
  after(() => client.stop());

  it('marks each step of a document', async () => {
    const file = await client.open(SLIPPED_DOCUMENT);
    const [trace] = (await file.overview()).traces;
    assert.match(trace.gutter.map(markText).join(), /^✓ \d+,✗ 0,↳$/);
    assert.deepEqual(
      trace.suspects.map(({ start }) => start),
      [file.at('7 * 12')],
    );
  });

  it("marks a wrong answer's suspects, in the lens's order, and none behind a right answer", async () => {
    const file = await client.open(SOUND_DOCUMENT.replace('Reference: 79', 'Reference: 80'));
    const [{ gutter, suspects, summary }] = (await file.overview()).traces;
    assert.equal(gutter.map(markText).join(), '?,?,?');
    assert.ok(summary.endsWith(`look at ${suspects.map(({ start }) => start.line - 1).join(', ')}`), summary);
    const { contents } = await file.ask<Hover>('hover', { position: suspects[1].start });
    assert.match((contents as MarkupContent).value, /suspect · score \d+[^]*the second likeliest cause/);
    await file.change(SOUND_DOCUMENT);
    assert.deepEqual((await file.overview()).traces[0].suspects, []);
  });

  it('marks each record of a data file once', async () => {
    const file = await client.open(
      `${recordOf('a', SOUND_STEPS)}\n${recordOf('b', SLIPPED_STEPS)}`,
      'r.jsonl',
      'jsonl',
    );
    const marks = (await file.overview()).traces.flatMap(({ gutter }) => gutter);
    assert.deepEqual(
      marks.map(({ kind, range }) => [kind, range.start.line]),
      [
        ['sound', 0],
        ['error', 1],
      ],
    );
  });

  it('offers an unsafe fix only as a preview with its doubts, and never as the preferred action', async () => {
    const file = await client.open(SLIPPED_DOCUMENT.replace('Reference: 79', 'Reference: 83'));
    const range = { start: file.at('88'), end: file.at('88') };
    const actions = await file.ask<CodeAction[]>('codeAction', { range, context: { diagnostics: [] } });
    assert.deepEqual(
      actions.filter(({ edit, isPreferred }) => edit ?? isPreferred),
      [],
    );
    assert.equal(actions[0].title, 'Use 84 and carry it through (unsafe: preview)…');
    assert.match(actions[0].command?.arguments?.[0].doubts[0].message, /right as it stands/);
  });

  it('ties a fix and its preview to the version that they were made for', async () => {
    const file = await client.open(SOUND_DOCUMENT);
    await file.change(SLIPPED_DOCUMENT);
    const range = { start: file.at('88'), end: file.at('88') };
    const [fix, preview] = await file.ask<CodeAction[]>('codeAction', {
      range,
      context: { diagnostics: [] },
    });
    const [change] = fix.edit!.documentChanges as TextDocumentEdit[];
    assert.equal(change.textDocument.version, 2);
    assert.deepEqual(preview.command?.arguments, [
      { uri: file.uri, version: 2, description: fix.title, edits: change.edits, doubts: [] },
    ]);
  });

  it("keeps a trace's text from becoming a link or an image in a hover", async () => {
    const file = await client.open(SOUND_DOCUMENT.replace('Answer: 79', 'Answer: ![a](b.png) <b>c</b>'));
    const { contents } = await file.ask<Hover>('hover', { position: file.at('A box') });
    assert.ok((contents as MarkupContent).value.includes(String.raw`!\[a\](b.png) \<b\>c\</b\>`));
  });

  it('scores again when the aggregate changes', async () => {
    const file = await client.open(SOUND_DOCUMENT);
    await file.overview();
    client.settings.aggregate = 'min';
    await client.rpc.sendNotification('workspace/didChangeConfiguration', { settings: null });
    await eventually(async () => assert.equal((await file.overview()).aggregate, 'min'));
    const { trace } = await client.rpc.sendRequest<CurrentTrace>('steplint/trace', {
      uri: file.uri,
      position: file.at('79'),
    });
    assert.equal(trace.score, Math.min(...trace.steps.map(({ score }) => score!)));
  });

  it('says why a data file has no trace once the user insists', async () => {
    const file = await client.open('{"name": "plums"}', 'package.json', 'json');
    assert.deepEqual(await file.diagnostics(), []);
    await client.rpc.sendRequest('steplint/insist', { uri: file.uri });
    await eventually(async () =>
      assert.deepEqual(
        (await file.diagnostics()).map(({ code }) => code),
        ['not-checked'],
      ),
    );
  });
});
