import { defused } from '../../models/judges/prompts/tags';
import type { ChatMessage } from '../../protocol/chat';
import { contextByStep } from '../../core/trace/events';
import type { ContextItem, Reasoning } from '../../core/trace/trace';

const ENDING = 'End with the final answer, as \\boxed{ANSWER}.';
const SOLVE = `Solve this step by step. ${ENDING}`;
const CONTINUE = `Continue this solution from where it stops. Take its steps as given: do not check, repeat or correct them. ${ENDING}`;

/** Asks for the rest of a solution after its first `length` steps. It never holds the reference or a later step. */
export function continuationPrompt(reasoning: Reasoning, length: number, prefill: boolean): ChatMessage[] {
  const { problem, steps } = reasoning;
  const seenBefore = contextByStep(reasoning);
  const system = seenBefore(0).filter(({ role }) => role === 'system');
  const background = seenBefore(0).filter(({ role }) => role !== 'system');
  const task = paragraphs([...background.map(quoted), problem?.text ?? '']);
  const prefix = paragraphs(
    steps.slice(0, length).flatMap(({ text }, step) => [text, ...seenBefore(step + 1).map(quoted)]),
  );
  const opening = system.length === 0 ? [] : [turn('system', paragraphs(system.map(({ text }) => text)))];
  if (length === 0) return [...opening, turn('user', `${task}\n\n${SOLVE}`)];
  if (prefill) return [...opening, turn('user', `${task}\n\n${SOLVE}`), turn('assistant', `${prefix}\n\n`)];
  return [...opening, turn('user', `${task}\n\nThe solution so far:\n\n${prefix}\n\n${CONTINUE}`)];
}

function turn(role: ChatMessage['role'], content: string): ChatMessage {
  return { role, content };
}

function quoted({ role, text }: ContextItem): string {
  return `[${role}] ${text}`;
}

function paragraphs(texts: readonly string[]): string {
  return texts.map((text) => defused(text.trim())).join('\n\n');
}
