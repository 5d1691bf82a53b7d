import { createRequire } from 'node:module';
import path from 'node:path';
import { rollup, type Plugin } from 'rollup';
import { dts } from 'rollup-plugin-dts';

const ENTRY = 'server/src/adapters/library/index.ts';
const VALUE_EXPORTS = /^export \{ (.*) \};$/m;

/** Writes the built library's types as one file, with only those that its exports reach. */
export async function writeDeclarations(): Promise<void> {
  const library = createRequire(__filename)(path.resolve('dist/index.js')) as object;
  const bundle = await rollup({
    input: ENTRY,
    external: (id) => !id.startsWith('.') && !path.isAbsolute(id),
    treeshake: { moduleSideEffects: false },
    plugins: [dts({ tsconfig: 'tsconfig.library.json' }), onlyValuesOf(library)],
    onwarn: ({ message }) => console.error(message),
  });
  const { output } = await bundle.write({ file: 'dist/index.d.ts' });
  const packages = output[0].imports.filter((id) => !id.startsWith('node:'));
  if (packages.length > 0) throw new Error(`The library's types must not need ${packages.join(', ')}.`);
}

/** The plugin exports the constants and classes under an `export type` as values, which the library does not have. */
function onlyValuesOf(library: object): Plugin {
  const marked = (item: string): string => (item.replace(/.* as /, '') in library ? item : `type ${item}`);
  return {
    name: 'only-values-of',
    renderChunk: (code) =>
      code.replace(
        VALUE_EXPORTS,
        (_, items: string) => `export { ${items.split(', ').map(marked).join(', ')} };`,
      ),
  };
}
