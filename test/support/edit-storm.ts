import fc from 'fast-check';
import type { TextDocument } from 'vscode-languageserver-textdocument';
import { SLIPPED_DOCUMENT, SOUND_DOCUMENT } from './plums';

export const STORM_TEXT = `${SLIPPED_DOCUMENT}\n${SOUND_DOCUMENT}`;

const TYPED = [
  ...'0123456789 =*+-.\n$',
  '\r\n',
  '😀',
  '\n4. So 9 * 9 = 82.\n',
  '<think>',
  '\n\nProblem: 2 + 2?\n',
  'Wait, ',
];

/** Seeded keystrokes, deletions and pastes, with now and then a revert of the whole text. */
export function editStorm(count: number, seed: number): { at: number; removes: number; text: string }[] {
  const edit = fc.record({ at: fc.nat(100_000), removes: fc.nat(6), text: fc.constantFrom('', ...TYPED) });
  return fc
    .sample(edit, { numRuns: count, seed, unbiased: true })
    .map((each, index) => (index % 50 === 25 ? { at: 0, removes: Infinity, text: STORM_TEXT } : each));
}

/** The edit as an editor would send it, which never parts the halves of a line end or a character. */
export function changeOf(
  document: TextDocument,
  { at, removes, text }: ReturnType<typeof editStorm>[number],
) {
  const old = document.getText();
  const whole = (offset: number) =>
    offset + Number(/^(?:\r\n|[\ud800-\udbff].)/.test(old.slice(offset - 1, offset + 1)));
  const start = whole(at % (old.length + 1));
  const end = whole(Math.min(old.length, start + removes));
  return { range: { start: document.positionAt(start), end: document.positionAt(end) }, text };
}
