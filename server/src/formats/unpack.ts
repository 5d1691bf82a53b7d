import { isBlank } from '../core/text/lines';
import type { Passage } from '../core/text/passage';
import { splitThinking } from '../core/trace/think-tags';
import type { Channel } from '../core/trace/trace';
import { harmonyParts } from './documents/harmony-messages';
import { isReact, reactEpisode } from './documents/react';
import { structuredReply } from './documents/structured-reply';
import type { Part } from './draft';

export interface Unpacked {
  readonly parts: readonly Part[];
  /** The last text stops in the middle of its thinking. */
  readonly unclosed: boolean;
  /** The answer, where the reply's own structure sets it apart. */
  readonly answer: Passage | undefined;
  /** As a JSON reply gives it, in a field of its own. */
  readonly confidence: string | undefined;
}

/** A response may hold structure of its own: think tags, Harmony channels, a ReAct loop or JSON. */
export function unpack(packed: readonly Part[]): Unpacked {
  let unclosed = false;
  const untagged = packed.flatMap((part): readonly Part[] => {
    if (part.kind !== 'reply' && part.kind !== 'thinking') return [part];
    if (isBlank(part.text.text)) return [];
    const split =
      (part.kind === 'reply' ? harmonyParts(part.text) : null) ?? withoutTags(part.text, part.kind);
    unclosed = part.kind === 'reply' && split.unclosed;
    return split.parts;
  });
  const parts = untagged.filter((part, index) => !repeatsThinking(part, untagged[index - 1]));
  const last = parts.findLast(({ kind }) => kind !== 'note');
  const inner = last?.kind === 'reply' ? replyStructure(last.text) : null;
  return {
    parts: parts.flatMap((part) => (part === last && inner ? inner.parts : part)),
    unclosed,
    answer: inner?.answer,
    confidence: inner?.confidence,
  };
}

function withoutTags(text: Passage, within: Channel): Pick<Unpacked, 'parts' | 'unclosed'> {
  const { parts, unclosed } = splitThinking(text);
  return {
    unclosed,
    parts: parts.map((part) => ({ kind: within === 'thinking' ? within : part.channel, text: part.text })),
  };
}

/** Some servers fill the reasoning field and also leave the tagged text in the content. */
function repeatsThinking(part: Part, previous: Part | undefined): boolean {
  return (
    part.kind === 'thinking' &&
    previous?.kind === 'thinking' &&
    part.text.text.trim() === previous.text.text.trim()
  );
}

function replyStructure(reply: Passage): (Pick<Unpacked, 'parts'> & Partial<Unpacked>) | null {
  return isReact(reply.text) ? reactEpisode(reply) : structuredReply(reply);
}
