import { slicePassage, trimPassage } from '../../core/text/passage';
import { runParts } from '../chat/conversation';
import { messageParts } from '../chat/message';
import { tokensOf } from '../chat/usage';
import { partsOf, type Draft, type Part } from '../draft';
import type { Value } from '../tree/value';

/** A trajectory of mini-SWE-agent. Without tools, its model writes a command in a fence, and the user's turn is the output. */
export function readMiniSweAgent(file: Value): Draft[] | null {
  if (!file.at('trajectory_format').text?.startsWith('mini-swe-agent') && !file.has('info', 'mini_version'))
    return null;
  const messages = file.at('messages').items.filter((message) => message.at('role').text !== 'exit');
  const parts: Part[] = [];
  for (const part of messages.flatMap((message) => messageParts(message, 'user'))) {
    if (part.kind === 'reply') parts.push(...withCommand(part));
    else if (part.kind === 'tool-result' || (part.kind === 'user' && parts.at(-1)?.kind === 'tool-call')) {
      const code = RETURN_CODE.exec(part.text.text)?.[1];
      parts.push({ ...part, kind: 'tool-result', ...(code !== undefined && { failed: code !== '0' }) });
    } else parts.push(part);
  }
  const taskId = file.at('instance_id').text;
  return [
    {
      id: taskId,
      taskId,
      parts: runParts(parts),
      model: file.at('info', 'config', 'model', 'model_name').text,
      tokens: tokensOf(...messages.map((message) => message.at('extra', 'response', 'usage'))),
      ending: file.at('info', 'exit_status').text,
    },
  ];
}

const FENCE = /```(?:bash|mswea_bash_command)[ \t]*\n/;
const CLOSING = '\n```';
const RETURN_CODE = /^\W{0,8}returncode\W{1,3}?(-?\d+)/;

function withCommand(reply: Extract<Part, { text: unknown }>): Part[] {
  const said = reply.text.text.trimEnd();
  const { index: start, 0: fence = '' } = FENCE.exec(said) ?? {};
  if (start === undefined || !said.endsWith(CLOSING)) return [reply];
  const end = Math.max(start + fence.length, said.length - CLOSING.length);
  const text = slicePassage(reply.text, { start: start + fence.length, end });
  return [
    ...partsOf('reply', trimPassage(slicePassage(reply.text, { start: 0, end: start }))),
    { kind: 'tool-call', text, name: 'bash', arguments: text, id: null, isFreeText: true },
  ];
}
