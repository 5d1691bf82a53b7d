const server = '^server/src/';

/** Each layer may import only the layers listed for it, so data flows one way. */
const mayImport = {
  text: [],
  trace: ['text'],
  maths: ['text'],
  protocol: ['text', 'trace'],
  formats: ['text', 'trace'],
  checks: ['text', 'trace', 'maths'],
};

module.exports = {
  forbidden: [
    { name: 'no-cycles', severity: 'error', from: {}, to: { circular: true } },
    {
      name: 'core-does-no-io',
      severity: 'error',
      from: { path: `${server}(text|trace|maths|checks|assess)/` },
      to: { dependencyTypes: ['core'] },
    },
    {
      name: 'only-adapters-know-the-editor',
      severity: 'error',
      from: { path: `${server}(text|trace|maths|checks|assess|formats|scorers|judges|labels|runs)/` },
      to: { path: ['^vscode', 'node_modules/(@types/)?vscode', `${server}(service|lsp|cli)/`] },
    },
    ...Object.entries(mayImport).map(([layer, below]) => ({
      name: `${layer}-imports-downwards`,
      severity: 'error',
      from: { path: `${server}${layer}/` },
      to: { path: server, pathNot: `${server}(${[layer, ...below].join('|')})/` },
    })),
    {
      name: 'adapters-decide-nothing',
      severity: 'error',
      from: { path: `${server}(lsp|cli)/` },
      to: { path: `${server}(formats|maths|checks|scorers|judges|assess)/` },
    },
    {
      name: 'client-knows-only-the-protocol',
      severity: 'error',
      from: { path: '^client/' },
      to: { path: '^server/', pathNot: `${server}protocol/` },
    },
    {
      name: 'webview-is-browser-code',
      severity: 'error',
      from: { path: '^client/src/webview/' },
      to: { path: ['^vscode', 'node_modules/(@types/)?vscode/', 'node_modules/vscode-language'] },
    },
    {
      name: 'training-is-never-shipped',
      severity: 'error',
      from: { path: '^(client|server)/src/' },
      to: { path: '^server/training/' },
    },
  ],
  options: { doNotFollow: { path: 'node_modules' }, tsPreCompilationDeps: true },
};
