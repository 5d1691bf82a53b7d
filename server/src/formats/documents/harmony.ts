import { slicePassage, trimPassage, type Passage } from '../../core/text/passage';
import type { Span } from '../../core/text/span';
import { conversationDrafts } from '../chat/conversation';
import type { Part } from '../draft';
import type { TextFormat } from './format';

/** A gpt-oss conversation or completion. Unless it uses tools, each turn of the assistant is a trace. */
export const harmony: TextFormat = {
  recognises: (text) => TOKEN_OPENING.test(text) || STRIPPED_OPENING.test(text),
  sections: (text) => [{ start: 0, end: text.length }],
  read: (section) => {
    const { parts = [], unclosed = false } = harmonyMessages(section) ?? {};
    const turns = conversationDrafts(parts, () => true);
    return turns.map((turn) => ({ ...turn, isUnclosed: unclosed && turn === turns.at(-1) }));
  },
};

/** With or without the special tokens; null for any other text. It is unclosed if it stops in an analysis. */
export function harmonyMessages(passage: Passage): { parts: Part[]; unclosed: boolean } | null {
  if (!harmony.recognises(passage.text)) return null;
  const messages = TOKEN_OPENING.test(passage.text) ? withTokens(passage.text) : withoutTokens(passage.text);
  const parts = messages.map((message) => partOf(message, passage));
  return {
    parts,
    unclosed: parts.at(-1)?.kind === 'thinking' && messages.at(-1)?.end === passage.text.length,
  };
}

interface Message extends Span {
  readonly author: string;
  readonly header: string;
  readonly headerStart: number;
}

const TOKEN_OPENING = /^\s*(?:<\|start\|>|(?:assistant)?<\|channel\|>|analysis<\|message\|>)/;
const MESSAGE = '<|message|>';
const MESSAGE_END = /<\|(?:end|call|return)\|>|(?=<\|start\|>)/g;
const AUTHOR = /<\|start\|>\s*([\w.-]+)/;
const RECIPIENT = /to=([\w.-]*)/;
/** Stripping the tokens runs the channel's name into the text, as in `analysisWe need…assistantfinal84`. */
const STRIPPED_OPENING = /^\s*(?:assistant)?analysis(?:[A-Z\d]|[^]*?assistantfinal)/;
const STRIPPED_HEADER =
  /^\s*(?:assistant)?analysis|assistant(?:analysis|final|commentary)(?: to=[\w.]+ ?(?:json|code)?)?|(?:functions|browser)\.\w{1,60} to=assistant(?:commentary|analysis)/g;

function withTokens(text: string): Message[] {
  const messages: Message[] = [];
  for (let from = 0, marker; (marker = text.indexOf(MESSAGE, from)) >= 0;) {
    const header = text.slice(from, marker);
    const start = (MESSAGE_END.lastIndex = marker + MESSAGE.length);
    const end = MESSAGE_END.exec(text);
    messages.push({
      author: AUTHOR.exec(header)?.[1] ?? 'assistant',
      header,
      headerStart: from,
      start,
      end: end?.index ?? text.length,
    });
    from = end ? end.index + end[0].length : text.length;
  }
  return messages;
}

function withoutTokens(text: string): Message[] {
  return [...text.matchAll(STRIPPED_HEADER)].map(({ 0: header, index }, position, all) => {
    const author = header.includes('to=assistant') ? 'tool' : 'assistant';
    return {
      author,
      header,
      headerStart: index,
      start: index + header.length,
      end: all[position + 1]?.index ?? text.length,
    };
  });
}

function partOf({ author, header, headerStart, start, end }: Message, source: Passage): Part {
  const text = trimPassage(slicePassage(source, { start, end }));
  if (author === 'system' || author === 'developer') return { kind: 'system', text };
  if (author === 'user') return { kind: author, text };
  if (author !== 'assistant') return { kind: 'tool-result', text };
  const name = RECIPIENT.exec(header)?.[1]?.replace(/^functions\./, '');
  if (name === undefined) return { kind: header.includes('analysis') ? 'thinking' : 'reply', text };
  // Only a function takes JSON. The built-in `python` takes code.
  const isFreeText = !header.includes('to=functions.') && !text.text.startsWith('{');
  const call = trimPassage(slicePassage(source, { start: headerStart, end }));
  return {
    kind: 'tool-call',
    text: call,
    name,
    arguments: text,
    id: null,
    ...(isFreeText && { isFreeText }),
  };
}
