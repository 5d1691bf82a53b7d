import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff';
import { colours } from './output';
import { inert } from './terminal-text';

const PAINT: Readonly<Record<string, (line: string) => string>> = {
  '-': colours.red,
  '+': colours.green,
  '@': colours.cyan,
};

/** A unified diff. A pipe gets it exactly, for `patch -p0`; a terminal gets it harmless and in colour. */
export function diffOf(name: string, before: string, after: string): string {
  const patch = createTwoFilesPatch(name, name, before, after, undefined, undefined, {
    headerOptions: FILE_HEADERS_ONLY,
  });
  if (!process.stdout.isTTY) return patch;
  return patch
    .split(/\r?\n/)
    .map((line) => (PAINT[line.charAt(0)] ?? String)(inert(line)))
    .join('\n');
}
