import assert from 'node:assert/strict';
import { URI } from 'vscode-uri';
import type { registerMcp } from '../../client/src/mcp';
import manifest from '../../package.json';
import { fakeWorkbench } from '../support/fake-workbench';

interface Provider {
  provideMcpServerDefinitions(): { given: unknown[]; cwd: URI }[];
}

describe("the extension's server for coding agents", () => {
  const context = {
    extension: { packageJSON: manifest },
    asAbsolutePath: (file: string) => `/steplint/${file}`,
  };
  const register = async (more: object) =>
    (await fakeWorkbench().load<{ registerMcp: typeof registerMcp }>('mcp', more)).registerMcp(
      context as never,
    );

  it('is left out by an editor from before that API', async () => {
    assert.equal(typeof (await register({ lm: {} })).dispose, 'function');
  });

  it('is offered for each folder on disk, under a label of its own', async () => {
    const providers = new Map<string, Provider>();
    const uris = ['file:///a/logs', 'file:///b/logs', 'file:///runs', 'memory:///notes'].map((uri) =>
      URI.parse(uri),
    );
    await register({
      lm: { registerMcpServerDefinitionProvider: providers.set.bind(providers) },
      workspace: { workspaceFolders: uris.map((uri) => ({ uri, name: uri.path.split('/').at(-1) })) },
      McpStdioServerDefinition: class {
        readonly given: unknown[];
        constructor(...given: unknown[]) {
          this.given = given;
        }
      },
    });
    const definitions = providers
      .get(manifest.contributes.mcpServerDefinitionProviders[0].id)!
      .provideMcpServerDefinitions();
    assert.deepEqual(
      definitions.map(({ given: [label, , args], cwd }) => [label, args, cwd]),
      ['/a/logs', '/b/logs', 'runs'].map((name, at) => [
        `steplint (${name})`,
        ['/steplint/dist/mcp-server.js', uris[at].fsPath],
        uris[at],
      ]),
    );
  });
});
