import { isBlank } from '../core/text/lines';
import { splitThinking } from '../core/trace/think-tags';
import { splitToolText } from './chat/tool-text';
import { harmonyMessages } from './documents/harmony';
import { react, reactEpisode } from './documents/react';
import { structuredReply } from './documents/structured-reply';
import type { Draft, Part } from './draft';

/** A response may hold structure of its own: think tags, Harmony channels, calls, a ReAct loop or JSON. */
export function unpack(packed: readonly Part[]): Pick<Draft, 'parts' | 'cutOff' | 'answer' | 'confidence'> {
  let cutOff = false;
  const untagged = packed.flatMap((part): Part | readonly Part[] => {
    if (part.kind !== 'reply' && part.kind !== 'thinking') return part;
    if (isBlank(part.text.text)) return [];
    const isReply = part.kind === 'reply';
    const split = (isReply ? harmonyMessages(part.text) : null) ?? splitThinking(part.text, part.kind);
    cutOff = isReply && split.unclosed;
    return split.parts.flatMap((each) =>
      each.kind === 'reply' ? splitToolText(each.text, each.kind) : each,
    );
  });
  const parts = untagged.filter((part, index) => !repeatsThinking(part, untagged[index - 1]));
  const last = parts.findLast(({ kind }) => kind !== 'note');
  if (last?.kind !== 'reply') return { parts, cutOff };
  const inner = react.recognises(last.text.text) ? reactEpisode(last.text) : structuredReply(last.text);
  if (!inner) return { parts, cutOff };
  return { ...inner, parts: parts.flatMap((part) => (part === last ? inner.parts : part)), cutOff };
}

/** Some servers fill the reasoning field and also leave the tagged text in the content. */
function repeatsThinking(part: Part, previous: Part | undefined): boolean {
  if (part.kind !== 'thinking' || previous?.kind !== 'thinking') return false;
  return part.text.text.trim() === previous.text.text.trim();
}
