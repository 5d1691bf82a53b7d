import { stemOf, type Word } from './words';

/** Words about the answer and its sources, which say nothing of the world. */
const FRAMING = new Set(
  `passage context document source text article information data detail provided given above following below based
  according answer question summary summarize overview sure certainly hope help please let know need note step word brief
  briefly response structured objective mention state say describe however additionally overall therefore conclusion
  finally first second next follow main key point further else anything more`
    .split(/\s+/)
    .map(stemOf),
);

const SOURCE = String.raw`(?:passages?|context|documents?|sources?|texts?|articles?|information|data)`;
const DECLINES = new RegExp(
  [
    String.raw`\b(?:unable to|cannot|can['’]t|can not|could not|couldn['’]t|not (?:possible|able) to) (?:\w+ ){0,2}(?:answer|determine|find|provide|say|tell|confirm)`,
    String.raw`\bI (?:do not|don['’]t) (?:know|have)`,
    String.raw`\b${SOURCE}(?: \w+){0,3} (?:do|does|did) ?n(?:o|['’])t (?:\w+ )?(?:mention|say|provide|contain|specify|state|include|give|address|answer)`,
    String.raw`\b(?:no|not enough|insufficient) (?:\w+ )?(?:information|mention)\b`,
  ].join('|'),
  'i',
);
const GOES_ON = /\b(?:but|however|although|though)\b.{25}/i;
const INTRODUCES =
  /^\W*(?:(?:sure|certainly|of course|okay)\W+)?(?:(?:based on|according to) [^,]{3,60}, )?(?:here(?: is| are|['’]s)|below (?:is|are)|the following (?:is|are))\b[^.]*[:.]?\W*$/i;
const HEADING = /^\s*(?:#{1,6} .{1,80}|\*\*[^*]{1,60}\*\*:?|[^.!?\d]{1,40}:)\s*$/;
const CITATION =
  /\[\^?\d+(?:[,–-] ?\d+)*\]|\b(?:passages?|documents?|sources?|steps?|doc) ?#?\d+(?:(?:, ?| and |, and | & )\d+)*|^\W{0,4}\d{1,2}[.)]\s|\b\d+ words\b/gi;

export function isFraming({ stem, kind }: Word): boolean {
  return (kind === 'word' || kind === 'name') && FRAMING.has(stem);
}

export function declines(text: string): boolean {
  const found = DECLINES.exec(text);
  return found !== null && !GOES_ON.test(text.slice(found.index));
}

export function onlyIntroduces(text: string): boolean {
  return text.length <= 300 && (INTRODUCES.test(text) || HEADING.test(text));
}

/** With spaces for citations and a list's numbers, whose figures are no claims. */
export function withoutCitations(text: string): string {
  return text.replace(CITATION, (citation) => ' '.repeat(citation.length));
}
