import type { Passage } from '../../core/text/passage';
import type { SourcePassage } from '../../core/trace/trace';
import type { CallPart, Part, ResultPart } from '../draft';
import { resultOf, type Paired } from '../pair-calls';
import { tryLiteral } from '../tree/parse-python';
import type { Value } from '../tree/value';
import { documentOf, isProse } from '../fields/document';
import { documentsIn, pastedIn } from './pasted';

/**
 * The documents within each prompt and each result of a search. An agent that mostly does other things reports on its
 * work and not on what it read, so it has none.
 */
export function heldPassages({ parts, results }: Paired): Map<Part, SourcePassage[]> {
  const used = [...results].filter(([{ name }]) => !GIVES_NO_FACTS.test(name));
  const isMost = (some: readonly unknown[]): boolean => used.length === 0 || 2 * some.length > used.length;
  const searches = used.filter(([{ name }]) => SEARCHES.test(name));
  if (!isMost(searches)) return new Map();
  const found = searches.map(([call, result]) => ({ call, result, passages: foundBy(call, result) }));
  const sources = new Set(found.flatMap(({ call, passages }) => (passages.length > 0 ? call.name : [])));
  if (!isMost(searches.filter(([{ name }]) => sources.has(name)))) return new Map();
  // Where the log lists the passages, the prompt and the results only repeat them.
  if (parts.some(({ kind }) => kind === 'passage')) return new Map();
  const held = [
    ...found.map(({ result, passages }): [Part, SourcePassage[]] => [result, passages]),
    ...parts.map((part): [Part, SourcePassage[]] => [part, isPrompt(part) ? pastedIn(part.text) : []]),
  ];
  return new Map(held.filter(([, passages]) => passages.length > 0));
}

const SEARCHES =
  /search|retriev|look_?up|query|wiki|brows|fetch|knowledge|docs|document|passage|(?<![a-z])(?:rag|kb)(?![a-z])/i;
const SEARCHES_TEXT = /^(?:search|look_?up)$|retriev|wiki|web|google|knowledge|doc|passage|article/i;
const GIVES_NO_FACTS = /think|calc|finish|submit|final/i;
const FOUND_NOTHING =
  /^\W*(?:(?:no|nothing)\b.{0,150}$|(?:I |we )?(?:could|did) ?n(?:o|['’])t find|not found)/i;
/** In characters. From a tool that may search for anything, less than this is a record, though it be in words. */
const SHORTEST_DOCUMENT = 200;
const DEEPEST = 5;

function isPrompt(part: Part): part is Part & { readonly text: Passage } {
  return part.kind === 'system' || part.kind === 'user' || part.kind === 'problem';
}

function foundBy({ name }: CallPart, result: ResultPart): SourcePassage[] {
  const { text, failed } = resultOf(result);
  if (failed) return [];
  const shortest = SEARCHES_TEXT.test(name) ? 0 : SHORTEST_DOCUMENT;
  const data = tryLiteral(text);
  if (!data.exists) {
    const isDocument = text.text.length >= shortest && isProse(text.text) && !FOUND_NOTHING.test(text.text);
    return isDocument ? documentsIn(text) : [];
  }
  const within = (value: Value, depth: number, isListed: boolean): SourcePassage[] => {
    const isText = value.type === 'string';
    const isBare = isText && (!isListed || (value.text ?? '').length < shortest);
    const isList = value.type === 'list';
    const own = isBare || isList ? undefined : documentOf(value);
    if (own && isProse(own.text)) return [own];
    const children = isList
      ? value.items
      : value.fields.flatMap((field) => (ECHOES.test(field.name) ? [] : field.value));
    return depth < DEEPEST ? children.flatMap((child) => within(child, depth + 1, isList)) : [];
  };
  return within(data, 0, false);
}

const ECHOES = /quer|question|suggest/;
