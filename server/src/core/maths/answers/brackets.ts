/** The parts between the matches of a sticky pattern, and those matches, leaving alone what is in brackets. */
export function cutOutsideBrackets(text: string, separator: RegExp): { parts: string[]; cuts: string[] } {
  const parts: string[] = [];
  const cuts: string[] = [];
  let [depth, start] = [0, 0];
  for (let at = 0; at < text.length; at++) {
    depth += depthChange(text.charAt(at));
    separator.lastIndex = at;
    if (depth === 0 && at >= start && separator.test(text)) {
      parts.push(text.slice(start, at).trim());
      cuts.push(text.slice(at, separator.lastIndex).trim());
      start = separator.lastIndex;
    }
  }
  return { parts: [...parts, text.slice(start).trim()], cuts };
}

export function splitOutsideBrackets(text: string, separator: RegExp): string[] {
  return cutOutsideBrackets(text, separator).parts.filter((part, index) => part !== '' || index === 0);
}

/** Any bracket closes any other, as in "(2, 5]". */
export function isBalanced(text: string): boolean {
  let depth = 0;
  return text.split('').every((character) => (depth += depthChange(character)) >= 0) && depth === 0;
}

/** What the braces of a set hold; null for any other text. */
export function insideSet(text: string): string | null {
  const inner = /^\\?\{(.*?)\\?\}$/.exec(text)?.[1];
  return inner !== undefined && isBalanced(inner) ? inner.trim() : null;
}

/** Where the bracket opens that closes the text; the text's length if it ends otherwise. */
export function lastOpening(text: string): number {
  let depth = 0;
  for (let at = text.length - 1; at >= 0; at--) {
    depth += depthChange(text.charAt(at));
    if (depth >= 0) return at === text.length - 1 ? text.length : at;
  }
  return text.length;
}

function depthChange(character: string): number {
  return Number('([{'.includes(character)) - Number(')]}'.includes(character));
}
