const ENGLISH = /\b(?:the|and|of|to|is|are|was|were|that|with|for|it|this|from|has|have|not|by|at|be)\b/gi;
/** The commonest words of other languages that are written in Latin letters, less those that English has too. */
const OTHER =
  /(?<![\p{L}'’.-])(?:de|la|el|los|las|que|del|una|es|y|en|le|les|des|est|et|une|du|dans|der|die|das|und|ist|ein|eine|von|mit|wurde|il|di|che|è|não|uma|em|foi|é|het|een|van|yang|dan|adalah|się|nie|jest|och|att|är|og|er|ve|bir|ja|oli|je|na|și|và|là|của|ya|wa|ang|ng)(?![\p{L}'’-])/gu;
const NOT_ASCII = /(?!\p{ASCII})\p{L}/gu;
const SAMPLE = 3000;
const FEWEST_WORDS_TO_TELL = 30;

/** A text too short to tell passes. */
export function isEnglish(whole: string): boolean {
  const text = whole.slice(0, SAMPLE);
  const count = (pattern: RegExp): number => text.match(pattern)?.length ?? 0;
  const english = count(ENGLISH);
  const accented = /^[ -~\s]*$/.test(text) ? 0 : count(NOT_ASCII);
  if ((accented > 0 && accented > 0.1 * count(/\p{L}/gu)) || count(OTHER) > english + 1) return false;
  return english > 0 || (count(OTHER) < 2 && count(/(?<=\p{Ll} )\p{Ll}+/gu) < FEWEST_WORDS_TO_TELL);
}
