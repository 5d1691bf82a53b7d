import { isBlank, linesOf, type Line } from '../../core/text/lines';
import { slicePassage, trimPassage, type Passage } from '../../core/text/passage';
import type { Span } from '../../core/text/span';
import type { SourcePassage } from '../../core/trace/trace';
import { isProse, withNumber } from '../fields/document';

/** The documents in a prompt: in tags, numbered, or under a label. */
export function pastedIn(prompt: Passage): SourcePassage[] {
  const { text } = prompt;
  if (!MAY_HOLD.test(text)) return [];
  for (const layout of [tagged, numbered, labelled]) {
    const pieces = layout(text);
    if (pieces.some(({ start, end }) => isDocument(text.slice(start, end))))
      return passagesAt(pieces, prompt);
  }
  return [];
}

/** Text that is known to hold only documents, cut where it tags or numbers them. */
export function documentsIn(context: Passage): SourcePassage[] {
  const pieces = [tagged(context.text), numbered(context.text, true)].find(({ length }) => length > 0) ?? [];
  const isAll = pieces[0] && pieces[0].start <= LONGEST_OPENING;
  return isAll ? passagesAt(pieces, context) : [context];
}

export function opensDocument(line: string): boolean {
  return NUMBERED.test(line) || /^\s*<doc/i.test(line);
}

interface Piece extends Span {
  readonly id?: string;
}

const NOUN = String.raw`(?:context|passage|document|doc|source|excerpt|chunk|snippet|article|search[ _]result|evidence)`;
const MAY_HOLD = new RegExp(String.raw`${NOUN}|\[\d`, 'i');
const TAG = new RegExp(
  String.raw`<(/?)((?:retrieved[_-])?${NOUN}s?(?:[_-]contents?)?)(?:[_-]?(\d{1,3}))?( [^<>]{0,300})?>`,
  'gi',
);
const TAG_ID = /\b(?:id|index|idx|n|number)=["']?([\w-]+)/i;
/** The innermost first. `source` is often a document's address. */
const TAG_ORDER = [/^doc(?:ument)?$/, /^(?!context|source).*[^s]$/, /^source$/, /./];
const NUMBERED = new RegExp(
  String.raw`^[ \t]*(?:[#*=-]{1,4} ?)?(?:\[${NOUN} ?#?(\d{1,3})\]|${NOUN} ?#?\[?(\d{1,3})(?:\]|(?=\**(?: ?[:：.)(–—-]|\s*$)))|\[(\d{1,3})\](?=:? +\S))(?:\**[:：.)]\**| [–—-]+| ?[*=]{2,})?[ \t]*`,
  'i',
);
const LABEL = new RegExp(
  String.raw`^[ \t]*(#{1,4} |\*\*)?(?:(?:retrieved|relevant|reference|provided|supporting) )?(?!source\b)${NOUN}s?(?: information)?(?:\**[:：]\**[ \t]*|(?<=^[#*].*)\**[ \t]*$)`,
  'i',
);
const ANNOUNCES = new RegExp(
  String.raw`\b(?:answer|use|using|based|given|according|summari[sz]e)\b[^.\n]{0,60}\b(?:following|these|this) (?:\w+ ){0,3}${NOUN}s?\b|\bcontext information is below\b`,
  'i',
);
const CLOSING =
  /^[ \t]*(?:#{1,4} |\*\*|<)?(?:(?:user['’]?s? |helpful )?(?:question|query|answer|request)|q|claim|task|instructions?|rules|output|response|summary|user|human)(?:\**[:：>]|(?<=^[#*].*)\**\s*$)/i;
const INLINE_QUESTION = /(?<=\s)Question: /;
const FENCE = /^\s*(?:-{3,}|={3,}|"""|```\w*)\s*$/;
const ASKS =
  /[?？]\s*$|^\W{0,2}(?:answer|please|summari[sz]e|given the|based on|using|use|according to the|cite|now,?|write|find|explain|list|tell me) /i;
const NAMES_SOURCE =
  /\b(?:the|this|following|provided|given|above) <?context\b|^\W{0,4}(?:question|query)\b/im;
/** "Context" also heads what a user says of themselves, or of the model's role. */
const SETS_THE_SCENE =
  /\b(?:I|[Mm]y|[Ww]e|[Oo]ur|[Yy]ou(?: are|['’]re| will)|[Yy]our (?:task|job|role))\b|^The user\b/;
const REFERENCE = /\bet al\b|\(\d{4}\)|\bdoi\b|\bpp\. |https?:/;
const LONGEST_OPENING = 80;
const LONGEST_REFERENCE = 250;
const LONGEST_REQUEST = 500;

function passagesAt(pieces: readonly Piece[], prompt: Passage): SourcePassage[] {
  return pieces
    .map((piece) => withNumber(trimPassage(slicePassage(prompt, piece)), piece.id))
    .filter(({ text }) => text !== '');
}

function isDocument(text: string): boolean {
  return isProse(text) || /^\s*(?:\[\s*)?\{\s*"/.test(text);
}

function tagged(text: string): Piece[] {
  const elements: (Piece & { name: string })[] = [];
  // A prompt also names its tags, so a closer belongs to the latest opener.
  const open = new Map<string, Piece>();
  for (const { 0: tag, 1: closes, 2: written = '', 3: number, 4: attributes = '', index } of text.matchAll(
    TAG,
  )) {
    const [name, after] = [written.toLowerCase(), index + tag.length];
    const opener = open.get(name);
    if (!closes) open.set(name, { start: after, end: after, id: number ?? TAG_ID.exec(attributes)?.[1] });
    else if (
      opener &&
      open.delete(name) &&
      isDocument(text.slice(opener.start, index).replace(/<[^<>]*>/g, ' '))
    ) {
      const content = elements.at(-1);
      const holdsContent =
        content?.name.startsWith(`${name}_content`) === true && content.start > opener.start;
      elements.push({ ...(holdsContent ? content : { ...opener, end: index }), id: opener.id, name });
    }
  }
  const found = TAG_ORDER.map((names) => elements.filter(({ name }) => names.test(name))).find(
    (each) => each[0],
  );
  const innermost = (found ?? []).filter(({ start }, index, all) => start > (all[index - 1]?.start ?? -1));
  return innermost.flatMap((element): Piece | Piece[] => {
    const inner = text.slice(element.start, element.end);
    if (element.name === 'context' && setsTheScene(element, text)) return [];
    const pieces = innermost.length === 1 ? numbered(inner, true) : [];
    if (!pieces[0] || pieces[0].start > LONGEST_OPENING) return element;
    return pieces.map(({ start, end, id }) => ({
      start: element.start + start,
      end: element.start + end,
      id,
    }));
  });
}

function numbered(text: string, holdsNothingElse = false): Piece[] {
  const lines = linesOf(text);
  const marks = lines.flatMap((line, at) => {
    const [label, ...numbers] = NUMBERED.exec(line.text) ?? [];
    const id = numbers.find((number: string | undefined) => number !== undefined);
    return label === undefined ? [] : { at, start: line.start + label.length, id, isBare: id === numbers[2] };
  });
  const pieces = marks.map(({ at, start, id }, index): Piece => {
    const next = marks[index + 1]?.at;
    const own = lines.slice(at, next);
    const end = own.at(-1)?.end ?? start;
    if (holdsNothingElse) return { start, id, end };
    return { start, id, end: closedAt(own, start) ?? (next === undefined ? beforeRequest(own, start) : end) };
  });
  if (holdsNothingElse || !marks.every(({ isBare }) => isBare)) return pieces;
  const references = pieces.filter(
    ({ start, end }) => end - start < LONGEST_REFERENCE && REFERENCE.test(text.slice(start, end)),
  );
  return pieces.length < 2 || 2 * references.length > pieces.length ? [] : pieces;
}

function labelled(text: string): Piece[] {
  const lines = linesOf(text);
  const labels = lines.flatMap((line, at) => {
    const label = line.enclosed ? undefined : LABEL.exec(line.text)?.[0];
    return label === undefined ? [] : { at, start: line.start + label.length, label };
  });
  const announced = labels.length > 0 ? -1 : lines.findIndex((line) => ANNOUNCES.test(line.text));
  const lead = lines[announced];
  if (lead && lead.text.length <= LONGEST_REQUEST) labels.push({ at: announced, start: lead.end, label: '' });
  return labels.flatMap(({ at, start, label }, index): Piece | [] => {
    const own = lines.slice(at, labels[index + 1]?.at);
    const first = own.findIndex((line) => !isBlank(line.text.slice(Math.max(0, start - line.start))));
    const [opener, closer] = own.filter((line) => FENCE.test(line.text));
    const piece =
      opener && closer && opener === own[first]
        ? { start: opener.end, end: closer.start }
        : { start, end: closedAt(own, start) ?? beforeRequest(own, start) };
    return /context/i.test(label) && setsTheScene(piece, text) ? [] : piece;
  });
}

/** Where a label such as `Question:` ends the text that begins at `start`, in the first of the lines. */
function closedAt(lines: readonly Line[], start: number): number | undefined {
  const closing = lines.find((line) => line.start > start && CLOSING.test(line.text));
  const holder = lines.findLast(
    (line) => line.start < (closing?.start ?? Infinity) && INLINE_QUESTION.test(line.text),
  );
  const inline = holder && holder.start + holder.text.search(INLINE_QUESTION);
  return inline !== undefined && inline >= start ? inline : closing?.start;
}

/** Without such a label, the last lines may ask the question. */
function beforeRequest(lines: readonly Line[], start: number): number {
  const written = lines.filter((line) => line.end > start && !isBlank(line.text));
  const asks = ({ text }: Line): boolean => text.length <= LONGEST_REQUEST && ASKS.test(text);
  const last = written.findLast((line) => line.start <= start || !asks(line));
  return last?.end ?? start;
}

function setsTheScene({ start, end }: Span, prompt: string): boolean {
  const opening = prompt.slice(start, Math.min(end, start + LONGEST_REFERENCE)).trim();
  return (
    SETS_THE_SCENE.test(opening) && !NAMES_SOURCE.test(prompt.slice(0, start) + '\n' + prompt.slice(end))
  );
}
