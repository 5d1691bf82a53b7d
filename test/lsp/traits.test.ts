import assert from 'node:assert/strict';
import type { Connection, InitializeParams } from 'vscode-languageserver';
import { Client } from '../../server/src/adapters/lsp/client';

describe("a client's traits", () => {
  it("include refreshing diagnostics, in the protocol's spelling or in Helix's", () => {
    const refreshes = (workspace?: object) => {
      const params = { capabilities: { workspace, textDocument: { diagnostic: {} } } } as InitializeParams;
      return new Client({} as Connection, params).traits.refreshesDiagnostics;
    };
    const support = { refreshSupport: true };
    assert.deepEqual(
      [{ diagnostics: support }, { diagnostic: support }, { diagnostic: {} }, undefined].map(refreshes),
      [true, true, false, false],
    );
  });
});
