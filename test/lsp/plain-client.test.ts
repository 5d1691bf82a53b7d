import assert from 'node:assert/strict';
import {
  type CodeAction,
  type CodeLens,
  type Diagnostic,
  DiagnosticSeverity,
  type DocumentSymbol,
  type FoldingRange,
  type Hover,
  type MarkupContent,
} from 'vscode-languageserver';
import { eventually } from '../support/eventually';
import { recordOf, SLIPPED_DOCUMENT, SLIPPED_STEPS, SOUND_DOCUMENT, SOUND_STEPS } from '../support/plums';
import { type Client, connect } from './connection';

const errorsIn = (all: Diagnostic[]) => all.filter(({ severity }) => severity === DiagnosticSeverity.Error);

describe('the language server, for a client with no special abilities', () => {
  let client: Client;
  before(async () => void (client = await connect()));
  after(async () => assert.equal(await client.stop(), 0));

  it('underlines the false claim, and not the step that builds on it', async () => {
    const file = await client.open(SLIPPED_DOCUMENT);
    const errors = errorsIn(await file.diagnostics());
    assert.deepEqual(
      errors.map(({ code, source, message }) => ({ code, source, message })),
      [{ code: 'false-equation', source: 'steplint', message: '7 * 12 is 84, not 88.' }],
    );
    assert.match(file.document.getText(errors[0].range), /^7 \* 12 = 88( plums)?$/);
  });

  it('explains every step in a hover', async () => {
    const file = await client.open(SLIPPED_DOCUMENT);
    const hoverAt = async (needle: string) =>
      ((await file.ask<Hover>('hover', { position: file.at(needle) })).contents as MarkupContent).value;
    assert.match(
      await hoverAt('There are'),
      /^[✓·] Step 1 · (?:correct|uncertain), by the scorer · score \d+ of 100/,
    );
    assert.match(
      await hoverAt('7 * 12'),
      /^✗ Step 2 · incorrect, by a check · score 0 of 100\n\n7 \* 12 is 84, not 88\./,
    );
    assert.match(
      await hoverAt('That is'),
      /Step 3 builds on this\.\n\nFix: Use 84\b.* The answer becomes 79, as expected\./,
    );
    assert.match(await hoverAt('Eating'), /^↳ Step 3 · builds on step 2(\n|$)/);
    assert.match(await hoverAt('A box'), /^first error in step 2/);
    assert.equal(await file.ask('hover', { position: { line: 1, character: 0 } }), null);
  });

  for (const [variety, save] of Object.entries({
    'LF line ends': (text: string) => text,
    'CRLF and emoji': (text: string) => text.replaceAll('\n', '\r\n').replace('That is', '🙂 That is'),
  })) {
    it(`carries a fix through as one edit, with ${variety}`, async () => {
      const file = await client.open(save(SLIPPED_DOCUMENT));
      const range = { start: file.at('88'), end: file.at('88') };
      const [whole, slip, ...others] = await file.ask<CodeAction[]>('codeAction', {
        range,
        context: { diagnostics: [] },
      });
      assert.equal(whole.title, 'Use 84 and carry it through. The answer becomes 79, as expected.');
      assert.equal(file.edited(whole.edit!.changes![file.uri]), save(SOUND_DOCUMENT));
      assert.equal(
        file.edited(slip.edit!.changes![file.uri]),
        save(SLIPPED_DOCUMENT.replace('= 88 plums.', '= 84 plums. [steplint: recheck 88]')),
      );
      assert.deepEqual(
        [whole.isPreferred, slip.isPreferred, slip.title],
        [true, undefined, 'Use 84 here only (unsafe)'],
      );
      assert.deepEqual(
        others.map(({ title }) => title),
        ['Dismiss this false-equation finding'],
      );
    });
  }

  it('gives each trace a lens, an outline and folds', async () => {
    const file = await client.open(
      `${SLIPPED_DOCUMENT}\n${SOUND_DOCUMENT.replace('= 79.', '= 79.\n   That is all.')}`,
    );
    const lenses = await file.ask<CodeLens[]>('codeLens');
    assert.deepEqual(
      lenses.map(({ range }) => range.start.line),
      [2, 11],
    );
    assert.equal(lenses[0].command?.title, 'first error in step 2 · answer 83, expected 79');
    assert.match(lenses[1].command!.title, /^no error found · weakest: step \d/);

    const [first, second] = await file.ask<DocumentSymbol[]>('documentSymbol');
    assert.match(first.children!.map(({ name }) => name).join(), /^Step 1 ✓ \d+,Step 2 ✗ 0,Step 3 ↳$/);
    assert.equal(second.children?.length, 3);

    const folds = await file.ask<FoldingRange[]>('foldingRange');
    assert.deepEqual(
      folds.map(({ startLine, endLine }) => [startLine, endLine]),
      [
        [0, 7],
        [9, 17],
        [13, 14],
      ],
    );
  });

  it('answers for the latest text only, however fast it changes', async () => {
    const file = await client.open(SLIPPED_DOCUMENT);
    const lenses = file.ask<CodeLens[]>('codeLens');
    for (let slip = 60; slip < 80; slip++) await file.change(SLIPPED_DOCUMENT.replace('= 88', `= ${slip}`));
    await file.change(SOUND_DOCUMENT);
    assert.deepEqual(errorsIn(await file.diagnostics()), []);
    await lenses;
    const versions = client.published.filter(({ uri }) => uri === file.uri).map(({ version }) => version);
    assert.equal(versions.at(-1), file.document.version);
    assert.ok(versions.length < file.document.version);
  });

  it('clears its diagnostics when a document closes', async () => {
    const file = await client.open(SLIPPED_DOCUMENT);
    assert.equal(errorsIn(await file.diagnostics()).length, 1);
    await file.close();
    await eventually(() =>
      assert.deepEqual(client.published.findLast(({ uri }) => uri === file.uri)?.diagnostics, []),
    );
  });

  it('underlines inside a JSONL record, and reports a broken line beside it', async () => {
    const lines = [recordOf('a', SOUND_STEPS), '{"id": "b", "steps": [oops]}', recordOf('c', SLIPPED_STEPS)];
    const file = await client.open(lines.join('\n'), 'run.jsonl', 'jsonl');
    const diagnostics = await file.diagnostics();
    assert.match(file.document.getText(errorsIn(diagnostics)[0].range), /^7 \* 12 = 88/);
    assert.deepEqual(
      diagnostics.filter(({ code }) => code === 'not-checked').map(({ range }) => range.start.line),
      [1],
    );
  });

  it('lists the most serious findings of a huge run, and says that there are more', async () => {
    const lines = Array.from({ length: 520 }, (_, index) => recordOf(`r${index}`, SLIPPED_STEPS));
    const file = await client.open(lines.join('\n'), 'run.jsonl', 'jsonl');
    await eventually(async () => {
      const [notice, ...listed] = await file.diagnostics();
      assert.match(notice.message as string, /^Only the 499 most serious of \d+ findings/);
      assert.equal(errorsIn(listed).length, 499);
    });
  });

  for (const [name, languageId, text] of [
    ['README.md', 'markdown', '# Plums\n\n1. Install it.\n2. Set `retries = 3`.\n'],
    ['package.json', 'json', '{"name": "plums", "scripts": {"test": "mocha"}}'],
    ['empty.trace', 'steplint-trace', ''],
  ]) {
    it(`is silent on ${name}`, async () => {
      const file = await client.open(text, name, languageId);
      assert.deepEqual(await file.diagnostics(), []);
      assert.deepEqual(await file.ask('codeLens'), []);
    });
  }
});
