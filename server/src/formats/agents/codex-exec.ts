import { toolCall, toolResult } from '../chat/calls';
import { tokensOf } from '../chat/usage';
import { note, NOTES, partsOf, type Draft, type Part } from '../draft';
import type { Value } from '../tree/value';
import { spanOver } from './lines';
import { objectOf } from './telemetry/payloads';

export function isCodexEvent(line: Value): boolean {
  const type = line.at('type').text ?? '';
  return type === 'thread.started' || (type.startsWith('item.') && line.has('item', 'id'));
}

/** What `codex exec --json` prints. It leaves out the prompt, and gives an item again whenever that changes. */
export function readCodexEvents(file: readonly Value[]): Draft[] {
  const starts = [...file.keys()].filter((index) => index === 0 || file[index]?.has('thread_id'));
  return starts.map((start, index) => {
    const lines = file.slice(start, starts[index + 1]);
    const items = new Map(lines.map((line) => [line.at('item', 'id').text, line]));
    const failures = lines.flatMap((line) => line.at('error', 'message').text ?? []);
    return {
      id: lines[0]?.at('thread_id').text,
      span: spanOver(lines),
      parts: [...items.values()].flatMap(partsIn),
      tokens: tokensOf(...lines.map((line) => line.at('usage'))),
      ending: failures.length > 0 ? 'failed' : undefined,
      notes: failures.map((message) => `A turn failed: ${message.slice(0, 300)}`),
    };
  });
}

/** The field that holds what each kind of item was given. */
const INPUTS = new Map([
  ['command_execution', 'command'],
  ['file_change', 'changes'],
  ['web_search', 'query'],
  ['mcp_tool_call', 'arguments'],
]);

function partsIn(line: Value): Part[] {
  const item = line.at('item');
  const type = item.at('type').text ?? '';
  if (type === 'agent_message') return partsOf('reply', item.at('text').passage);
  if (type === 'reasoning') return [...partsOf('thinking', item.at('text').passage), note(NOTES.summary)];
  const key = INPUTS.get(type);
  if (key === undefined) return [];
  const given = key === 'arguments' ? item.at(key) : objectOf({ [key]: item.at(key) }, item);
  const call = toolCall(
    objectOf({ id: item.at('id'), name: item.firstOf('tool', 'type'), arguments: given }, item),
  );
  if (line.at('type').text !== 'item.completed') return [call];
  const content = item.at('aggregated_output').or(item.at('result', 'content'));
  const { text } = toolResult(objectOf({ content, error: item.at('error') }, item));
  const failed =
    (item.at('status').text ?? 'completed') !== 'completed' || Boolean(item.at('exit_code').number);
  return [call, { kind: 'tool-result', text, callId: call.id ?? undefined, failed }];
}
