import assert from 'node:assert/strict';
import { pathToFileURL } from 'node:url';
import type { CodeAction, CodeLens, FullDocumentDiagnosticReport } from 'vscode-languageserver';
import { SLIPPED_DOCUMENT, SOUND_DOCUMENT } from '../support/plums';
import { useScratch } from '../support/scratch';
import { type Client, connect } from './connection';

describe('the language server, for a client that pulls diagnostics', () => {
  const scratch = useScratch();
  let client: Client;
  before(async () => void (client = await connect({ capabilities: { textDocument: { diagnostic: {} } } })));
  after(() => client.stop());

  type File = Awaited<ReturnType<Client['open']>>;
  const pulled = async (file: File) =>
    (await file.ask<FullDocumentDiagnosticReport>('diagnostic')).items.map(({ code }) => code);

  async function choose(file: File, title: RegExp) {
    const range = { start: file.at('88'), end: file.at('88') };
    const actions = await file.ask<CodeAction[]>('codeAction', { range, context: { diagnostics: [] } });
    const { command } = actions.find((action) => title.test(action.title))!;
    await client.rpc.sendRequest('workspace/executeCommand', command);
  }

  it('answers for the present text, and pushes nothing', async () => {
    assert.ok(client.capabilities.diagnosticProvider);
    const file = await client.open(SLIPPED_DOCUMENT);
    assert.deepEqual(await pulled(file), ['false-equation']);
    await file.change(SOUND_DOCUMENT);
    assert.deepEqual([await pulled(file), client.published], [[], []]);
  });

  it('dismisses a finding for good, and restores it', async () => {
    const uri = pathToFileURL(scratch.write('a.trace', SLIPPED_DOCUMENT)).href;
    const file = await client.open(SLIPPED_DOCUMENT, uri);
    await choose(file, /^Dismiss this false-equation/);
    assert.deepEqual(await pulled(file), []);
    await file.close();

    const reopened = await client.open(SLIPPED_DOCUMENT, uri);
    assert.deepEqual(await pulled(reopened), []);
    await choose(reopened, /^Restore/);
    assert.deepEqual(await pulled(reopened), ['false-equation']);
  });

  it('dismisses a finding of unsaved text for that alone, and restores it from a lens', async () => {
    const file = await client.open(SLIPPED_DOCUMENT, 'untitled:Untitled-9');
    await choose(file, /^Dismiss/);
    const saved = await client.open(
      SLIPPED_DOCUMENT,
      pathToFileURL(scratch.write('b.trace', SLIPPED_DOCUMENT)).href,
    );
    assert.deepEqual([await pulled(file), await pulled(saved)], [[], ['false-equation']]);

    const lenses = await file.ask<CodeLens[]>('codeLens');
    const { command } = lenses.find((lens) => lens.command?.title === 'Restore dismissed')!;
    await client.rpc.sendRequest('workspace/executeCommand', command);
    assert.deepEqual(await pulled(file), ['false-equation']);
  });
});
