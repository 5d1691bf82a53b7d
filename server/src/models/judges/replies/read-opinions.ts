import type { ChatReply } from '../../../protocol/chat';
import type { Reasoning } from '../../../core/trace/trace';
import { jsonOpinions } from './json-opinions';
import { probabilityAt } from './probability';
import { proseOpinions } from './prose-opinions';
import { echoTest } from './quotes';
import { paragraphs, splitThinking } from './thinking';
import { finalVerdict } from './verdict-words';
import type { Opinion, ParsedReply, WrittenOpinion } from './opinion';

type Asked = { readonly reasoning: Reasoning; readonly steps: readonly number[] };

/** Reads the JSON that our prompts ask for, or else prose. The judge's private reasoning gives no verdict. */
export function readOpinions(reply: ChatReply, asked: Asked): ParsedReply | null {
  const { thinking, answer } = splitThinking(reply);
  const isEcho = echoTest(asked.reasoning);
  const written = jsonOpinions(answer, isEcho) ?? proseOpinions(answer, isEcho);
  const withThinking = written.map((each) => ({ ...each, reasoning: paragraphs(thinking, each.reasoning) }));
  return parsedReplyOf(withThinking, { ...reply, text: answer }, asked);
}

/** One opinion for each step that was asked about and has a clear verdict; null if none has. */
export function parsedReplyOf(
  written: readonly WrittenOpinion[],
  reply: ChatReply,
  { steps }: Asked,
): ParsedReply | null {
  const isInOrder = written.length === steps.length && written.every(({ step }) => step === null);
  const placed = written.map((each, position) => ({
    ...each,
    step: each.step ?? (steps.length === 1 ? steps[0] : isInOrder ? steps[position] : undefined),
  }));
  const opinions = steps.flatMap((step): Opinion[] => {
    const said = finalVerdict(placed.filter((each) => each.step === step));
    return said ? [{ ...said, step, probability: probabilityAt(said, reply.text, reply.tokens) }] : [];
  });
  return opinions.length === 0 ? null : { opinions };
}
