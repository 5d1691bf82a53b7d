const OPEN = String.raw`(?:(?<!\w)(?:\*\*["“'‘]?|["“'‘\x60]))`;
const CLOSE = String.raw`(?:["”'’]?\*\*|["”'’\x60])`;

/** Pattern source for quoted text, captured under the group's name. */
export function quoted(group: string, content: string): string {
  return `${OPEN}(?<${group}>${content})[,.]?${CLOSE}`;
}

/** Pattern source for a word that is spoken of: in quotation marks, or after "the word". Captured as `word`. */
export const MENTIONED_WORD = String.raw`(?:\bthe word (?!(?:is|has|that|which|must|can|itself|problem)\b)${OPEN}?|(?:\bthe (?:name|string) )?(?<!\w)(?:\*\*)?["“'‘\x60](?=[a-z]+[,.]?${CLOSE}))(?<word>[a-z]{2,45})\b(?:[,.]?${CLOSE})?`;

/** Pattern source for one letter, quoted or not. Captured as `letter`. */
export const LETTER = String.raw`${OPEN}?(?<![a-z])(?<letter>[a-z])(?:[,.]?${CLOSE})?`;
