import { isBlank } from '../core/text/lines';
import type { Passage } from '../core/text/passage';
import { splitThinking } from '../core/trace/think-tags';
import { splitToolText } from './chat/tool-text';
import { harmonyMessages } from './documents/harmony';
import { react, reactEpisode } from './documents/react';
import { structuredReply } from './documents/structured-reply';
import { partsOf, type Draft, type Part } from './draft';

/** A response may hold structure of its own: think tags, Harmony channels, calls, a ReAct loop or JSON. */
export function unpack(packed: readonly Part[]): Pick<Draft, 'parts' | 'cutOff' | 'answer' | 'confidence'> {
  let cutOff = false;
  const untagged = packed.flatMap((part): Part | readonly Part[] => {
    if (part.kind !== 'reply' && part.kind !== 'thinking') return part;
    if (isBlank(part.text.text)) return [];
    if (part.kind === 'thinking') {
      cutOff = false;
      return splitThinking(part.text, part.kind).parts;
    }
    const split = harmonyMessages(part.text) ?? splitResponse(part.text);
    cutOff = split.unclosed;
    return split.parts;
  });
  const parts = untagged.filter((part, index) => !repeatsThinking(part, untagged[index - 1]));
  const last = parts.findLast(({ kind }) => kind !== 'note');
  if (last?.kind !== 'reply') return { parts, cutOff };
  const inner = react.recognises(last.text.text) ? reactEpisode(last.text) : structuredReply(last.text);
  if (!inner) return { parts, cutOff };
  return { ...inner, parts: parts.flatMap((part) => (part === last ? inner.parts : part)), cutOff };
}

/**
 * A call in the thinking is only a draft, unless the text holds results too. Those are then taken out first, so that
 * no tag in a tool's output counts.
 */
function splitResponse(response: Passage): { parts: Part[]; unclosed: boolean } {
  const withTools = splitToolText(response);
  const hasResults = withTools.some(({ kind }) => kind === 'tool-result');
  let unclosed = false;
  const parts = (hasResults ? withTools : partsOf('reply', response)).flatMap((part): Part | Part[] => {
    if (part.kind !== 'reply') return part;
    const split = splitThinking(part.text);
    if (unclosed && split.parts[0]?.text === part.text) return partsOf('thinking', part.text);
    unclosed = split.unclosed;
    return split.parts.flatMap((each) => (each.kind === 'reply' ? splitToolText(each.text) : each));
  });
  return { parts, unclosed };
}

/** Some servers fill the reasoning field and also leave the tagged text in the content. */
function repeatsThinking(part: Part, previous: Part | undefined): boolean {
  if (part.kind !== 'thinking' || previous?.kind !== 'thinking') return false;
  return part.text.text.trim() === previous.text.text.trim();
}
