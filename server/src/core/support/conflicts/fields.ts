import { brief } from '../../text/brief';
import { textAt, type Span } from '../../text/span';
import type { Field } from '../excerpts';
import type { Sentence } from '../sentences';
import type { Source, Sources } from '../sources';
import { isContent, wordsIn, type Word } from '../words';
import type { Conflict } from './conflict';

const CLAUSE_BREAK =
  /;|\b(?:but|however|although|though|while|whereas|yet|despite|except)\b|,? and (?=(?:it|its|they|there|the|is|are|has|have|does|do|offers?)\b)|, (?=(?:it|they|there|the)\b)/gi;
const LEAVES_OPEN =
  /\b(?:information|unknown|unclear|uncertain|whether|null|may|might|mentioned|ask|contact|check with|inquire|confirm|(?:un|not )(?:specified|provided|listed|stated|known|clear|indicated))\b/i;
const DENIED_AFTER =
  /^(?: \w+)? (?:is|are|was|were)(?: \w+)? ?(?:not|n['’]t|unavailable)\b|^:[\s*]*(?:no|none|false|not)\b/i;
const DENIED_BEFORE = /(?:\b(?:no|not|without|lacks?|nor)|n['’]t)(?: (?!only|and)[\w-]+){0,3} $/i;
/** Enough to match "ambience" with "ambiance". */
const PARENT_LETTERS = 4;

/** A field that the sentence speaks of, and that says otherwise or says nothing. */
export function fieldConflicts(sentence: Sentence, sources: Sources): Conflict[] {
  if (!sources.hasFields) return [];
  const { text, words } = sentence;
  const stems = [...words, ...wordsIn(text.replaceAll('-', ''))].map(({ stem }) => stem);
  const flagged = [
    ...new Set(
      stems.flatMap((stem) => sources.holding(stem).filter(({ field }) => field?.flag !== undefined)),
    ),
  ];
  const byKey = new Map<string | undefined, Source | null>();
  // Of several records that differ, any may be the one that is meant.
  for (const source of flagged) {
    const known = byKey.get(source.field?.key);
    byKey.set(
      source.field?.key,
      known === undefined || known?.field?.flag === source.field?.flag ? source : null,
    );
  }
  return [...byKey.values()].flatMap((source): Conflict | [] => {
    const span = source?.field && mentionOf(source.field, sentence, sources);
    if (!source?.field || !span) return [];
    const { flag } = source.field;
    const clause = clauseAround(span, text);
    const isDenied =
      DENIED_BEFORE.test(text.slice(clause.start, span.start)) || DENIED_AFTER.test(text.slice(span.end));
    const isAffirmed = !words.some(
      ({ kind, start }) => kind === 'negation' && start >= clause.start && start < clause.end,
    );
    if (LEAVES_OPEN.test(textAt(text, clause)) || !(flag === true ? isDenied : isAffirmed)) return [];
    const said = `The passage has ${brief(textAt(source.text, source.span))}`;
    const message =
      flag === null
        ? `${said}, which says neither yes nor no.`
        : `${said}, but the sentence ${flag ? 'denies' : 'affirms'} it.`;
    return { kind: flag === null ? 'null-field' : 'false-field', span, source, message, replacement: null };
  });
}

function mentionOf(
  { name, parent, isOneOfSeveral }: Field,
  { text, words }: Sentence,
  sources: Sources,
): Span | null {
  const span = wordsMentioned(name, words) ?? spelledOut(name, text);
  if (!span || /^ of\b/.test(text.slice(span.end))) return null;
  const namesParent = words.some(({ stem }) =>
    stem.startsWith(parent.at(-1)?.stem.slice(0, PARENT_LETTERS) ?? '\0'),
  );
  // The "street" under "parking" is no street, and a word may come from the passages' prose instead.
  const isInProse = wordsIn(textAt(text, span)).every(({ stem }) =>
    sources.holding(stem).some(({ field, words: said }) => !field && said.length > 4),
  );
  return namesParent || !(isOneOfSeveral || isInProse) ? span : null;
}

function wordsMentioned(name: readonly string[], words: readonly Word[]): Span | null {
  const wanted = wordsIn(name.join(' ').toLowerCase()).filter(isContent);
  const found = wanted.flatMap(({ stem }) => words.find((word) => word.stem === stem) ?? []);
  const span = {
    start: Math.min(...found.map(({ start }) => start)),
    end: Math.max(...found.map(({ end }) => end)),
  };
  const isWhole =
    wanted.length > 0 && found.length === wanted.length && (wanted.length > 1 || name.length === 1);
  return isWhole && span.end - span.start <= 20 * name.length ? span : null;
}

/** "Wi-Fi" for "WiFi", and "takeout" for "TakeOut". A name's parts hold only letters and digits. */
function spelledOut(name: readonly string[], text: string): Span | null {
  const found = name.length > 1 ? new RegExp(`\\b${name.join('[- ]?')}\\b`, 'i').exec(text) : null;
  return found && { start: found.index, end: found.index + found[0].length };
}

function clauseAround({ start, end }: Span, text: string): Span {
  const breaks = [...text.matchAll(CLAUSE_BREAK)].map(({ index }) => index);
  return {
    start: breaks.findLast((at) => at <= start) ?? 0,
    end: breaks.find((at) => at >= end) ?? text.length,
  };
}
