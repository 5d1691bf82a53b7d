// The JSON lines that `try` writes. Only what is listed here is copied, so no old grade, reward or label can be.
import { readTraces, type ReadTrace } from '../../analysis/read';
import type { Job } from '../../analysis/job';
import { sourceSpan } from '../../core/text/passage';
import type { Trace, TraceEvent } from '../../core/trace/trace';
import { jsonOf } from '../../formats/chat/tools';
import { OWN_MARK } from '../../formats/own-record';
import { contextsOf } from '../../formats/passages/write';
import { splitText, valueOf } from '../../formats/read';
import type { SourceRecord } from '../../formats/record';
import { declarations, openAiMessages } from '../../models/chat/tool-calls';
import type { ChatMessage, ChatReply, ChatTool } from '../../protocol/chat';
import { REPLAYED_STEP } from '../../protocol/vocabulary';
import { passagesUnder, withPrompt, type Conversation } from '../../analysis/conversation';

interface Asked {
  readonly facts: object;
  readonly references: readonly string[];
  readonly conversation: Conversation;
  readonly tools?: readonly ChatTool[];
  readonly replay: object | null;
}

export interface Sampled {
  readonly prompt: string;
  readonly model: string;
  readonly temperature: number;
  readonly seed: number;
  readonly reply: ChatReply;
}

export interface Answered extends ReadTrace {
  /** The events of the new reply. */
  readonly turn: readonly TraceEvent[];
}

/** Fields that describe a problem, and say nothing of an answer to it. */
const TOPICS = 'subject category topic level difficulty tags dataset split language'.split(' ');

export function factsOf({ metadata, expectedCalls, alternativeCalls }: Trace, record: SourceRecord): object {
  return {
    task_id: metadata.taskId,
    domain: metadata.taskScope,
    trial: metadata.trial,
    metadata: topicsIn(record),
    // One list of several would fault a call that another allows.
    expected_calls: alternativeCalls?.length ? undefined : expectedCalls,
  };
}

export function recordOf(asked: Asked, { prompt, model, temperature, seed, reply }: Sampled): string {
  const { facts, references, conversation, tools, replay } = asked;
  const { text, thinking, calls, isCutOff } = reply;
  const own: ChatMessage = { role: 'assistant', content: text, calls };
  const messages = openAiMessages([...withPrompt(prompt, conversation.turns), own]);
  const record = {
    ...OWN_MARK,
    ...facts,
    ...{ model, temperature, seed },
    contexts: contextsOf(passagesUnder(prompt, conversation)),
    tools: declarations(tools),
    messages: thinking ? messages.with(-1, { ...messages.at(-1), reasoning_content: thinking }) : messages,
    finish_reason: isCutOff ? 'length' : calls ? 'tool_calls' : 'stop',
    ...(replay && { end_reason: REPLAYED_STEP }),
    // A run that has only got as far as a call owes no answer yet.
    reference: replay && calls ? undefined : references.length > 1 ? references : references[0],
  };
  return `${JSON.stringify(record)}\n`;
}

/** A new answer is graded as `check` would read it. Throws if it would not. */
export function readBack(line: string, job: Job): Answered {
  const [record] = splitText(line, 'try.jsonl');
  const read = record && readTraces(record, job);
  const last = read?.traces.at(-1);
  if (!last) throw new Error(read?.failures[0]?.message ?? 'The reply could not be read.');
  const start = line.lastIndexOf('{"role":"assistant"');
  return { ...last, turn: last.trace.events.filter(({ text }) => sourceSpan(text).start > start) };
}

function topicsIn(record: SourceRecord): object | undefined {
  if (record.kind !== 'json' && record.kind !== 'row') return undefined;
  try {
    const value = valueOf(record);
    const fields = [value.at('metadata'), value].flatMap((holder) => holder.fieldsNamed(TOPICS));
    const plain = fields.filter((field) => field.value.oneOrMany.every(({ text }) => text !== undefined));
    return plain.length > 0
      ? Object.fromEntries(plain.map((each) => [each.path, jsonOf(each.value)]))
      : undefined;
  } catch {
    // A run's record is read as far as it goes, even if it breaks off.
    return undefined;
  }
}
