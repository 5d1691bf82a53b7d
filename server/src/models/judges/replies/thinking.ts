import type { ChatReply } from '../../../protocol/chat';

const OPENING = /^\s*<think(?:ing)?>/i;
const CLOSING = /<\/think(?:ing)?>/i;

/** Parts a reply's private reasoning from its answer. A chat template may have supplied the opening tag. */
export function splitThinking({ text, thinking = '' }: ChatReply): { thinking: string; answer: string } {
  const closing = CLOSING.exec(text);
  const end = closing?.index ?? (OPENING.test(text) ? text.length : 0);
  return {
    thinking: paragraphs(thinking, text.slice(0, end).replace(OPENING, '')),
    answer: text.slice(end + (closing?.[0].length ?? 0)),
  };
}

export function paragraphs(...texts: readonly (string | null)[]): string {
  return texts.flatMap((text) => text?.trim() || []).join('\n\n');
}
