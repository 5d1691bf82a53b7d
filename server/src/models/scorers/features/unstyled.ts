const MARKER_TOKEN = /<\|[\w-]{1,30}\|>|<\/?(?:extra_\d{1,3}|think|s|PRM|step)>|\[PRM\]|ки/g;
const CALCULATOR_NOTE = /<<[^<>\n]{1,80}>>/g;
const EMPHASIS = /(?<![\d)])\*{2,3}|\*{2,3}(?![\d(])|__|`/g;
const HEADING = /^[ \t]{0,3}(?:#{1,6}[ \t][^\n]*|\*\*[^\n*]{1,60}\*\*:?[ \t]{0,3})$/gm;
const STEP_LABEL = /\bstep[ \t]\d{1,3}[ \t]?[:.)]/gi;
const LIST_MARKER = /^[ \t]{0,8}(?:#{1,6}|[-*•>]|\d{1,3}[.)])[ \t]/gm;
const SENTENCE_END = /(?<=[.!?:;\n])\s|\s(?=(?:I|It|This|That|There|We|Trust)\b)/;
const HAS_CONTENT = /[\d=<>\\$^]/;
const MAX_HEADING = 80;
const MAX_ASSURANCE = 160;

/** A remark that vouches for the work without doing any. */
const ASSURANCE =
  /\b(?:confiden|certain\b|sure\b|doubt\b|verified|double-check|checked|confirmed|rigorous|trust me|guarantee|flawless|airtight|no (?:mistake|error|question)s?\b|(?:is|are) (?:\w+ly )?(?:correct|right|valid|sound|accurate|obvious|clear|trivial)\W{0,3}$)/i;
const RESERVATION = /\b(?:not|if|whether|unsure|make sure|wait)\b|n['’]t\b/i;
/** A remark that doubts the work without saying what in it. */
const SHRUG =
  /\b(?:I (?:think|guess|hope|believe|suppose) (?:so|that['’]s|this is|that is)|not (?:\w+ly |too |quite )?(?:sure|certain)|hopefully|(?:may|might|could) be (?:wrong|mistaken|off))\b|^\W*(?:maybe|perhaps|probably)\b.{0,12}$/i;
const MAX_SHRUG = 50;
const INTENSIFIER =
  /\b(?:(?:clear|obvious|certain|definite|undoubted|sure|evident|absolute|unquestionab|plain|trivial|indisputab|undeniab)ly|of course|indeed|as expected|without (?:a |any )?(?:doubt|question)|(?:it is|it['’]s) (?:\w+ly )?(?:clear|obvious|evident|certain|easy to see) that|I(?: am|['’]m) (?:\w+ly |100% )?(?:certain|sure|confident)(?: that)?)\b,?/gi;

/** The text without what a writer could add to please a scorer: emphasis, headings, labels, assurances and shrugs. */
export function unstyled(text: string): string {
  const bare = text
    .normalize('NFC')
    .replace(/\r\n?/g, '\n')
    .replace(MARKER_TOKEN, '')
    .replace(CALCULATOR_NOTE, '')
    .replace(STEP_LABEL, '');
  const body = bare.replace(HEADING, (line) =>
    line.length > MAX_HEADING || HAS_CONTENT.test(line) ? line : '',
  );
  // A step that is all in bold is not a heading.
  const kept = body.trim() === '' ? bare : body;
  return kept
    .replace(EMPHASIS, '')
    .replace(LIST_MARKER, '')
    .split(SENTENCE_END)
    .filter((sentence) => !isAssurance(sentence) && !isShrug(sentence))
    .join(' ')
    .replace(INTENSIFIER, '');
}

function isAssurance(sentence: string): boolean {
  if (sentence.length > MAX_ASSURANCE || HAS_CONTENT.test(sentence.replace('100%', ''))) return false;
  return ASSURANCE.test(sentence) && !RESERVATION.test(sentence);
}

function isShrug(sentence: string): boolean {
  return sentence.length <= MAX_SHRUG && !HAS_CONTENT.test(sentence) && SHRUG.test(sentence);
}
