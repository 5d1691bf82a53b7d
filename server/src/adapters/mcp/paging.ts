import { oneLine } from '../../analysis/runs/row-result';
import { counted } from '../../protocol/figures';
import type { Failure } from '../../protocol/report';

/** Lines that stay on one page. What is false or null is left out. */
export type Block = readonly (string | false | null)[];

/** About 1,500 tokens. */
const PAGE_CHARACTERS = 6000;
const LONGEST_LINE = 600;
export const MOST_FAILURES = 3;

/** Reads no further than it must, so the first page of a large file comes at once. Pages count from 1. */
export async function pageOf(
  blocks: AsyncIterable<Block> | Iterable<Block>,
  wanted: number,
): Promise<string> {
  const kept: string[] = [];
  let [page, length] = [1, 0];
  for await (const block of blocks) {
    const text = textOf(block);
    if (length > 0 && length + text.length > PAGE_CHARACTERS) [page, length] = [page + 1, 0];
    if (page > wanted) return [...kept, `More follows. Call again with "page": ${page}.`].join('\n');
    length += text.length + 1;
    if (page === wanted) kept.push(text);
  }
  if (page < wanted) throw new Error(`There is no page ${wanted}. The result has ${counted(page, 'page')}.`);
  return kept.join('\n');
}

/** A trace's own text can start no line, and so cannot pass for ours. */
function textOf(block: Block): string {
  return block
    .filter((line) => typeof line === 'string')
    .map((line) => (line.startsWith('  ') ? '  ' : '') + oneLine(line, LONGEST_LINE))
    .join('\n');
}

export function placeText({ file, line }: Pick<Failure, 'file' | 'line'>): string {
  return line === null ? file : `${file}:${line + 1}`;
}

/** What could not be read or checked, of which `first` is the start. */
export function failureBlocks(first: readonly Failure[], count = first.length): Block[] {
  if (count === 0) return [];
  const lines = first.slice(0, MOST_FAILURES).map((failure) => `  ${placeText(failure)}: ${failure.message}`);
  const more = count > lines.length && `  and ${(count - lines.length).toLocaleString('en')} more`;
  return [[`The result is incomplete: ${counted(count, 'problem')}.`, ...lines, more]];
}

/** For a call that could read no trace at all. */
export function nothingRead(failures: readonly Failure[], opening = 'No trace could be read.'): Error {
  const lines = failures
    .slice(0, MOST_FAILURES)
    .map((failure) => `${placeText(failure)}: ${failure.message}`);
  return new Error(textOf([opening, ...lines]));
}
