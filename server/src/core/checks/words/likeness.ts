import { isNoun, type Mention } from './mentions';

/** How many words the two numbers share, counted outwards on both sides. */
export function sharedWords(a: Mention, b: Mention): number {
  return sharedStart(a.before, b.before) + sharedStart(a.after, b.after);
}

/** The words on both sides of the copy are the source's own. */
export function isQuotation(source: Mention, copy: Mention): boolean {
  const [before, after] = [sharedStart(source.before, copy.before), sharedStart(source.after, copy.after)];
  return before + after >= 3 && before > 0 && (after > 0 || source.after.length === 0);
}

export function countSameThing(a: Mention, b: Mention): boolean {
  return isNoun(a.after[0]) && a.after[0] === b.after[0];
}

/** One digit is another, or two have changed places. */
export function looksLikeTypo(source: Mention, copy: Mention): boolean {
  const [x, y] = [String(source.value).split(''), String(copy.value).split('')];
  const differing = x.filter((digit, at) => digit !== y[at]).length;
  const isSwap = differing === 2 && x.toSorted().join() === y.toSorted().join();
  return x.length === y.length && x.length > 1 && (differing === 1 || isSwap);
}

export function isRounding(source: Mention, copy: Mention): boolean {
  return !Number.isInteger(source.value) && Math.abs(source.value - copy.value) < 1;
}

export function sharedStart(a: readonly string[], b: readonly string[]): number {
  const index = a.findIndex((word, at) => word !== b[at]);
  return index < 0 ? a.length : index;
}
