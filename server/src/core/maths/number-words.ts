const SMALL =
  'zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen'.split(
    ' ',
  );
const TENS = 'twenty thirty forty fifty sixty seventy eighty ninety'.split(' ');
const ORDINALS =
  'first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth'.split(
    ' ',
  );

/** The numbers below 100 in words. */
export const NUMBER_WORDS: ReadonlySet<string> = new Set([
  ...SMALL,
  ...TENS.flatMap((tens) => [tens, ...SMALL.slice(1, 10).map((ones) => `${tens}-${ones}`)]),
]);

/** Pattern source for a number below 100 in words. */
export const NUMBER_WORD = String.raw`\b(?:(?:${TENS.join('|')})(?:-(?:${SMALL.slice(1, 10).join('|')}))?|${SMALL.join('|')})\b`;
/** Pattern source for a whole number in digits or words. */
export const CARDINAL = String.raw`(?:\b\d{1,6}\b|${NUMBER_WORD})`;
/** Pattern source for "third" or "3rd". */
export const ORDINAL = String.raw`\b(?:\d{1,3}(?:st|nd|rd|th)|${ORDINALS.join('|')})\b`;

/** The value of text that matches `CARDINAL`. */
export function cardinalValue(text: string): number {
  if (/^\d/.test(text)) return Number(text);
  return text
    .toLowerCase()
    .split('-')
    .reduce(
      (sum, word) => sum + (TENS.includes(word) ? 20 + 10 * TENS.indexOf(word) : SMALL.indexOf(word)),
      0,
    );
}

/** The value, from 1, of text that matches `ORDINAL`. */
export function ordinalValue(text: string): number {
  return /^\d/.test(text) ? parseInt(text, 10) : ORDINALS.indexOf(text.toLowerCase()) + 1;
}

export function ordinalName(value: number): string {
  const suffix = value % 100 > 10 && value % 100 < 14 ? 'th' : (['th', 'st', 'nd', 'rd'][value % 10] ?? 'th');
  return ORDINALS[value - 1] ?? `${value}${suffix}`;
}
