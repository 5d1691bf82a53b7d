const server = '^server/src/';

/** A folder imports only those before it. */
const ORDERS = {
  '': ['protocol', 'core', 'formats', 'models', 'workspace', 'analysis', 'features', 'adapters'],
  'core/': ['text', 'trace', 'maths', 'support', 'checks', 'verdict'],
};

const downwards = Object.entries(ORDERS).flatMap(([parent, order]) =>
  order.slice(0, -1).map((folder, index) => ({
    name: `${folder}-imports-downwards`,
    from: { path: `${server}${parent}${folder}/` },
    to: { path: `${server}${parent}(${order.slice(index + 1).join('|')})/` },
  })),
);

const rules = [
  { name: 'no-cycles', from: {}, to: { circular: true } },
  { name: 'no-cycles-between-folders', scope: 'folder', from: {}, to: { circular: true } },
  ...downwards,
  {
    name: 'core-does-no-io',
    from: { path: `${server}core/` },
    to: { dependencyTypes: ['core'], pathNot: '^(node:)?crypto$' },
  },
  {
    name: 'one-reader-of-files',
    from: { path: server, pathNot: `${server}(formats/|analysis/read.ts)` },
    to: { path: `${server}formats/files/file-records` },
  },
  {
    name: 'features-stand-alone',
    from: { path: `${server}features/([^/]+)/` },
    to: { path: `${server}features/`, pathNot: `${server}features/$1/` },
  },
  {
    name: 'only-adapters-know-the-editor',
    from: { path: server, pathNot: `${server}adapters/` },
    to: { path: ['^vscode$', 'node_modules/(@types/vscode|vscode-language|vscode-uri)'] },
  },
  {
    name: 'adapters-decide-nothing',
    from: { path: `${server}adapters/(lsp|cli|mcp)/` },
    to: { path: `${server}(core/(maths|checks)|models/judges)/` },
  },
  {
    name: 'client-knows-only-the-protocol',
    from: { path: '^client/' },
    to: { path: '^server/', pathNot: `${server}protocol/` },
  },
  {
    name: 'webview-is-browser-code',
    from: { path: '^client/src/webview/' },
    to: { path: ['^vscode', 'node_modules/(@types/)?vscode/', 'node_modules/vscode-language'] },
  },
  {
    name: 'training-is-never-shipped',
    from: { path: '^(client|server)/src/' },
    to: { path: '^server/training/' },
  },
];

module.exports = {
  forbidden: rules.map((rule) => ({ severity: 'error', ...rule })),
  options: { doNotFollow: { path: 'node_modules' }, tsPreCompilationDeps: true },
};
