import { slicePassage, trimPassage, type Passage } from '../../core/text/passage';
import type { Part } from '../draft';

export interface HarmonyText {
  readonly parts: readonly Part[];
  /** It stops in the middle of an analysis. */
  readonly unclosed: boolean;
}

/** The messages of gpt-oss output, with or without its special tokens; null for any other text. */
export function harmonyParts(passage: Passage): HarmonyText | null {
  if (TOKEN_OPENING.test(passage.text)) return withTokens(passage);
  return STRIPPED_OPENING.test(passage.text) ? withoutTokens(passage) : null;
}

export function isHarmony(text: string): boolean {
  return TOKEN_OPENING.test(text) || STRIPPED_OPENING.test(text);
}

const TOKEN_OPENING = /^\s*(?:<\|start\|>|(?:assistant)?<\|channel\|>|analysis<\|message\|>)/;
const MESSAGE = '<|message|>';
const MESSAGE_END = /<\|(?:end|call|return)\|>|(?=<\|start\|>)/g;
const AUTHOR = /<\|start\|>\s*([\w.-]+)/;
/** Stripping the tokens runs the channel's name into the text, as in `analysisWe need…assistantfinal84`. */
const STRIPPED_OPENING = /^\s*(?:assistant)?analysis(?:[A-Z\d]|[^]*?assistantfinal)/;
const STRIPPED_HEADER =
  /^\s*(?:assistant)?analysis|assistant(?:analysis|final|commentary)(?: to=[\w.]+ ?(?:json|code)?)?|(?:functions|browser)\.\w{1,60} to=assistant(?:commentary|analysis)/g;

function withTokens(passage: Passage): HarmonyText {
  const { text } = passage;
  const parts: Part[] = [];
  let closed = true;
  for (let from = 0, marker; (marker = text.indexOf(MESSAGE, from)) >= 0;) {
    const header = text.slice(from, marker);
    const start = (MESSAGE_END.lastIndex = marker + MESSAGE.length);
    const end = MESSAGE_END.exec(text);
    const body = trimPassage(slicePassage(passage, { start, end: end?.index ?? text.length }));
    parts.push(partOf(AUTHOR.exec(header)?.[1] ?? 'assistant', header, body));
    closed = end !== null;
    from = end ? end.index + end[0].length : text.length;
  }
  return { parts, unclosed: !closed && parts.at(-1)?.kind === 'thinking' };
}

function withoutTokens(passage: Passage): HarmonyText {
  const headers = [...passage.text.matchAll(STRIPPED_HEADER)];
  const parts = headers.map(({ 0: header, index }, position) => {
    const span = { start: index + header.length, end: headers[position + 1]?.index ?? passage.text.length };
    const author = header.includes('to=assistant') ? 'tool' : 'assistant';
    return partOf(author, header, trimPassage(slicePassage(passage, span)));
  });
  return { parts, unclosed: parts.at(-1)?.kind === 'thinking' };
}

function partOf(author: string, header: string, text: Passage): Part {
  if (author === 'system' || author === 'developer') return { kind: 'context', role: 'system', text };
  if (author === 'user') return { kind: 'context', role: 'user', text };
  if (author !== 'assistant') return { kind: 'context', role: 'tool', text };
  if (header.includes('to=') || header.includes('commentary'))
    return { kind: 'context', role: 'assistant', text };
  return { kind: header.includes('analysis') ? 'thinking' : 'reply', text };
}
