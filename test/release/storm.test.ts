import assert from 'node:assert/strict';
import { connect, RICH_CLIENT } from '../lsp/connection';
import { changeOf, editStorm, STORM_TEXT } from '../support/edit-storm';

const EDITS = 10_000;
const COMPARED_EVERY = 199;

describe('a storm of edits', () => {
  it('always ends with the results of a fresh open, and never sends those of an older text', async () => {
    const client = await connect(RICH_CLIENT);
    const file = await client.open(STORM_TEXT);
    let findings = 0;
    for (const [index, edit] of editStorm(EDITS, 1).entries()) {
      await file.edit(changeOf(file.document, edit));
      if (index % COMPARED_EVERY !== 0 && index !== EDITS - 1) continue;
      const fresh = await client.open(file.document.getText());
      assert.deepEqual(await file.diagnostics(), await fresh.diagnostics());
      assert.deepEqual((await file.overview()).traces, (await fresh.overview()).traces);
      findings += (await fresh.diagnostics()).length;
      await fresh.close();
    }
    await client.stop();
    const versions = client.published.filter(({ uri }) => uri === file.uri).map(({ version }) => version!);
    assert.deepEqual(
      versions,
      versions.toSorted((a, b) => a - b),
    );
    assert.equal(versions.at(-1), EDITS + 1);
    assert.ok(findings > 10);
  }).timeout(180_000);
});
