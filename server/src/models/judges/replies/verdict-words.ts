import type { StepLabel } from '../../../core/trace/trace';
import type { Mark } from './opinion';

export const VERDICT_WORDS: ReadonlyMap<string, StepLabel> = new Map([
  ...['correct', 'yes', 'valid', 'sound', 'positive'].map((yes) => [yes, 'correct'] as const),
  ...['incorrect', 'no', 'invalid', 'unsound', 'wrong', 'negative'].map((no) => [no, 'incorrect'] as const),
  ['neutral', 'neutral'],
]);

const WORD = [...VERDICT_WORDS.keys()].join('|');
const LABEL = String.raw`\b(?:verdict|judge?ment)[*_"]{0,3} ?(?::|is\b)[\s*_"'$\x60]{0,8}`;
const BOX = String.raw`(?<!(?:\bnot|\bor) \$?)\\{1,2}boxed ?\{\s?(?:\\text(?:bf)?\{)?`;
/** Not "no error", "correct or incorrect", "correct, but" or "correct?". */
const STANDS_ALONE = String.raw`(?=[*_"'\x60]{0,3} {0,3}(?:$|[.;!(–—]|- |,(?! ?(?:but|or|neutral|(?:al)?though|if)\b)))`;

const MARK = new RegExp(
  [
    String.raw`(?:${LABEL})?${BOX}(${WORD})\s?\}(?!\}?\$? or\b)`,
    String.raw`(?:${LABEL}|\bstep \d+[*_]{0,2}(?::| is)[ *_]{1,6})(${WORD})${STANDS_ALONE}`,
  ].join('|'),
  'gimd',
);
const LONE_WORD = new RegExp(String.raw`^[\s*_]{0,8}(${WORD})[\s*_.]{0,8}$`, 'id');

/** The verdicts that prose gives, apart from any that it may only be repeating from the trace. */
export function marksIn(text: string, isEcho: (written: string) => boolean): Mark[] {
  const lone = LONE_WORD.exec(text);
  const matches = lone ? [lone] : [...text.matchAll(MARK)].filter(([written]) => !isEcho(written));
  return matches.flatMap((match) => {
    const word = match[1] ?? match[2] ?? '';
    const verdict = VERDICT_WORDS.get(word.toLowerCase());
    const [offset] = match.indices?.[1] ?? match.indices?.[2] ?? [0];
    return verdict ? { verdict, word, offset } : [];
  });
}

/** A judge may find a fault on second thoughts. One that calls a step wrong and then right is unclear. */
export function finalVerdict<T extends { readonly verdict: StepLabel }>(said: readonly T[]): T | null {
  const last = said.at(-1);
  const isUnclear = last?.verdict !== 'incorrect' && said.some(({ verdict }) => verdict === 'incorrect');
  return last && !isUnclear ? last : null;
}
