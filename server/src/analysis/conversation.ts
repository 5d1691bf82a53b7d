import { isFields } from '../protocol/vocabulary';
import { argumentsOf } from '../core/trace/calls';
import { isCut, isProblem } from '../core/trace/events';
import { backgroundOf } from '../core/trace/passages';
import type { Reasoning, SourcePassage, ToolCall, TraceEvent } from '../core/trace/trace';
import { paragraphs } from '../models/judges/replies/thinking';
import type { ChatCall, ChatMessage } from '../protocol/chat';

export type GivenPassage = Pick<SourcePassage, 'text' | 'citedAs'>;

/** All that the model was given at one point of a trace, apart from its system prompt. */
export interface Conversation {
  readonly passages: readonly GivenPassage[];
  /** Those that were pasted into the system prompt, which must outlive it. */
  readonly pasted: readonly GivenPassage[];
  readonly turns: readonly ChatMessage[];
  /** The turn that states the problem. */
  readonly asks: number;
}

const NO_RESULT = '(The log holds no result.)';

/** What came before the model's first words. The problem comes last, so that a reader takes it for the problem again. */
export function opening(reasoning: Reasoning): Conversation {
  const given = beforeWork(reasoning);
  return conversationOf([...given.filter((event) => !isProblem(event)), ...given.filter(isProblem)]);
}

/** The recorded history before the model's turn that holds a step, and that turn. */
export function turnOf({ events }: Reasoning, step: number): { history: Conversation; turn: TraceEvent[] } {
  let seen = 0;
  const at = events.findIndex((event) => isCut(event) && (seen += event.steps.length) > step);
  const own = at < 0 ? events.length : at;
  const isGiven = (event: TraceEvent): boolean => !isCut(event) && event.kind !== 'answer';
  const start = events.slice(0, own).findLastIndex(isGiven) + 1;
  const end = events.findIndex((event, index) => index > own && isGiven(event));
  return {
    history: conversationOf(events.slice(0, start)),
    turn: events.slice(start, end < 0 ? undefined : end),
  };
}

/** All of a trace, with what the model said last. */
export function wholeConversation({ events }: Reasoning): Conversation {
  return conversationOf(
    events.map((event) => (event.kind === 'answer' ? { kind: 'reply', text: event.text, steps: [] } : event)),
  );
}

/** Whole, and without the passages in it. Null if the trace has none. */
export function systemPromptOf(reasoning: Reasoning): { whole: string; bare: string } | null {
  const events = beforeWork(reasoning).filter(({ kind }) => kind === 'system');
  const whole = paragraphs(...events.map(({ text }) => text.text));
  return whole === ''
    ? null
    : { whole, bare: paragraphs(...backgroundOf({ events }).map(({ text }) => text)) };
}

export function passagesUnder(prompt: string, { pasted, passages }: Conversation): GivenPassage[] {
  return [...pasted.filter(({ text }) => !prompt.includes(text.trim())), ...passages];
}

export function withPrompt(prompt: string, turns: readonly ChatMessage[]): ChatMessage[] {
  return prompt.trim() === '' ? [...turns] : [{ role: 'system', content: prompt }, ...turns];
}

/** What is sent. The passages stand before the problem, and many templates want the speakers to alternate. */
export function messagesUnder(prompt: string, conversation: Conversation): ChatMessage[] {
  const passages = passagesUnder(prompt, conversation).map(
    ({ text, citedAs }, index) => `[${citedAs ?? index + 1}] ${text}`,
  );
  const merged: ChatMessage[] = [];
  for (const [index, turn] of conversation.turns.entries()) {
    const isAsking = index === conversation.asks && passages.length > 0;
    const content = isAsking ? paragraphs(...passages, turn.content) : turn.content;
    const before = turn.role === 'user' && merged.at(-1)?.role === 'user' ? merged.pop() : undefined;
    merged.push({ ...turn, content: before ? paragraphs(before.content, content) : content });
  }
  return withPrompt(prompt, merged);
}

function beforeWork({ events }: Pick<Reasoning, 'events'>): readonly TraceEvent[] {
  const first = events.findIndex((event) => isCut(event) || event.kind === 'answer');
  return first < 0 ? events : events.slice(0, first);
}

/** Thinking is left out, as servers leave it out of a history. */
function conversationOf(events: readonly TraceEvent[]): Conversation {
  const [passages, pasted]: [GivenPassage[], GivenPassage[]] = [[], []];
  const turns: ChatMessage[] = [];
  const setting = beforeWork({ events }).length;
  let [asks, isSpeaking] = [0, false];
  const copyOf = ({ text, citedAs }: SourcePassage): GivenPassage => ({ text, citedAs });
  for (const [index, event] of events.entries()) {
    const content = event.text.text;
    if (event.kind === 'thinking' || event.kind === 'answer') continue;
    if (event.kind === 'reply' || event.kind === 'tool-call') {
      const { content: said = '', calls = [] } = (isSpeaking ? turns.pop() : undefined) ?? {};
      const made = [...calls, ...event.steps.flatMap(({ call }) => (call ? chatCall(call) : []))];
      turns.push({
        role: 'assistant',
        content: event.kind === 'reply' ? paragraphs(said, content) : said,
        ...(made.length > 0 && { calls: made }),
      });
    } else if (event.kind === 'passage' && index < setting) passages.push(copyOf(event.text));
    else if (event.kind === 'system' && index < setting) pasted.push(...(event.passages ?? []).map(copyOf));
    else if (event.kind !== 'tool-result' || event.call === null) {
      if (isProblem(event)) asks = turns.length;
      turns.push({ role: 'user', content });
    }
    isSpeaking = event.kind === 'reply' || event.kind === 'tool-call';
  }
  return { passages, pasted, turns, asks };
}

/** Servers take only an object, so plain text becomes its `input`. */
export function chatCall(call: ToolCall): ChatCall {
  const written = call.arguments?.text.trim() ?? '';
  const given = isFields(argumentsOf(call)) ? written || '{}' : JSON.stringify({ input: written });
  return { name: call.name, arguments: given, result: call.result?.text.text ?? NO_RESULT };
}
