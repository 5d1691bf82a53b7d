import path from 'node:path';

/** A program that runs beside the main one: the file, and the options that Node needs for it. */
export interface Entry {
  readonly file: string;
  readonly execArgv: string[];
}

const runsFromSource = __filename.endsWith('.ts');

/** The folder that holds package.json. Every bundle lies directly in its dist/. */
export const installationFolder = path.resolve(__dirname, runsFromSource ? '../../../..' : '..');

export const builtinModelFolder = path.join(
  installationFolder,
  runsFromSource ? 'server/model' : 'dist/model',
);

/** Finds an entry by its path under server/src, such as `models/onnx/model-process`. */
export function entryFor(source: string): Entry {
  if (!runsFromSource) return { file: path.join(__dirname, `${path.basename(source)}.js`), execArgv: [] };
  return {
    file: path.join(installationFolder, 'server/src', `${source}.ts`),
    execArgv: ['--require', path.join(installationFolder, 'node_modules/tsx/dist/cjs/index.cjs')],
  };
}
