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
const HEADING = /^\s*(?:#{1,6} .{1,80}|\*\*[^*]{1,60}\*\*:?|[^.!?\d]{1,40}:|\|.*\n[\s|:-]+)\s*$/;
const BOLD_LABEL = /^[\s\d.*•-]{0,8}\*\*[^*\n]{1,40}(?::\*\*|\*\*(?::| [–—-]))/;
const TO_THE_READER =
  /^\W*(?:(?:(?:that['’]s |what )?an? )?(?:great|good|excellent) question\W*$|(?:would|do) you (?:like|want|need)\b.*\?|(?:shall|should|can) I\b.*\?|is there anything\b|(?:please )?(?:feel free to (?:ask|reach)|let me know)\b|(?:I )?hope (?:this|that) helps|if you (?:have|need) (?:any )?(?:more|other|further|additional) (?:questions|help))/i;
const CITATION = new RegExp(
  [
    String.raw`\[\^?\d+(?:[,–-] ?\d+)*\]|【[^】]{1,60}】`,
    String.raw`\b(?:(?:passage|document|source|step|doc|chunk|page|section)s?|pp?\.)[ _:]{0,2}#?\d+(?:(?:, ?| and |, and | & |[.–-])\d+)*`,
    String.raw`^\W{0,6}\d{1,2}[.)]\s|\b\d+ words\b`,
    // A link's target, and a line of code that shows how to do something.
    String.raw`(?<=\])\([^()\s]{1,500}\)|\bhttps?://\S+`,
    '`[^`\\s(=]{1,80} ?[(=][^`\\n]{0,200}`',
  ].join('|'),
  'gi',
);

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

/** Where the writer's own heading for an item ends, as in "**Bottom line:** ...". It is 0 if there is none. */
export function labelEnd(text: string): number {
  return BOLD_LABEL.exec(text)?.[0].length ?? 0;
}

export function addressesReader(text: string): boolean {
  return text.length <= 300 && TO_THE_READER.test(text);
}

/** With spaces for citations, links and a list's numbers, whose figures are no claims. */
export function withoutCitations(text: string): string {
  return text.replace(CITATION, (citation) => ' '.repeat(citation.length));
}
