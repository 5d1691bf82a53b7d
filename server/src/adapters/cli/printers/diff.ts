import { FILE_HEADERS_ONLY, formatPatch, structuredPatch, type StructuredPatchHunk } from 'diff';
import { colours } from '../terminal/output';
import { inert } from '../terminal/text';

/** A change is shown with four lines on each side. */
const NEARBY = [-4, -3, -2, -1, 0, 1, 2, 3, 4];
const NO_LINE_END = '\\ No newline at end of file';
const PAINT: Readonly<Record<string, (line: string) => string>> = {
  '-': colours.red,
  '+': colours.green,
  '@': colours.cyan,
};

/** A unified diff. A pipe gets it exactly, for `patch -p0`; a terminal gets it harmless and in colour. */
export function diffOf(name: string, before: string, after: string): string {
  const [old, fixed] = [before.split(/(?<=\n)/), after.split(/(?<=\n)/)];
  // A fix changes values inside lines, so the lines pair up. A search for the pairs takes quadratic time when lines
  // repeat, and is needed only where a replaced value ran over a line end.
  const patch =
    old.length === fixed.length
      ? { ...structuredPatch(name, name, '', ''), hunks: pairedHunks(old, fixed) }
      : structuredPatch(name, name, before, after);
  const text = formatPatch(patch, FILE_HEADERS_ONLY);
  if (!process.stdout.isTTY) return text;
  const lines = text.split(/\r?\n/).map((line) => (PAINT[line.charAt(0)] ?? String)(inert(line)));
  return lines.join('\n');
}

function pairedHunks(old: readonly string[], fixed: readonly string[]): StructuredPatchHunk[] {
  const changes = old.map((line, index) => line !== fixed[index]);
  const isChanged = (line: number): boolean => changes[line] === true;
  const isShown = (line: number): boolean => NEARBY.some((distance) => isChanged(line + distance));
  const hunks = stretches(0, old.length, isShown).filter(([from]) => isShown(from));
  return hunks.map(([from, to]) => {
    const lines = stretches(from, to, isChanged).flatMap(([start, end]) =>
      isChanged(start)
        ? [...marked('-', old.slice(start, end)), ...marked('+', fixed.slice(start, end))]
        : marked(' ', old.slice(start, end)),
    );
    return { oldStart: from + 1, oldLines: to - from, newStart: from + 1, newLines: to - from, lines };
  });
}

/** Cuts a range of lines wherever the answer of `holds` changes. */
function stretches(from: number, to: number, holds: (line: number) => boolean): [number, number][] {
  const starts = [from];
  for (let line = from + 1; line < to; line++) if (holds(line) !== holds(line - 1)) starts.push(line);
  return starts.map((start, index) => [start, starts[index + 1] ?? to]);
}

function marked(mark: string, lines: readonly string[]): string[] {
  return lines.flatMap((line) =>
    line.endsWith('\n') ? mark + line.slice(0, -1) : [mark + line, NO_LINE_END],
  );
}
