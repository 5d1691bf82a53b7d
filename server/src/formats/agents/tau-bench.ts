import { slicePassage, type Passage } from '../../core/text/passage';
import { toolCall } from '../chat/calls';
import { conversationParts, runParts } from '../chat/conversation';
import { expectedCallsOf, toolsIn } from '../chat/tools';
import { partsOf, type Draft, type Part } from '../draft';
import { Unreadable } from '../record';
import { tryJson } from '../tree/parse-json';
import type { Value } from '../tree/value';
import { trialOf } from './trial';

/** A run of tau-bench. Its task also holds what the simulated user was told, which the agent never saw. */
export function readTauBench(record: Value): Draft[] | null {
  const [messages, info] = [record.at('traj'), record.at('info')];
  if (messages.type !== 'list' || !(record.has('task_id') || messages.has(0, 'role'))) return null;
  const error = info.at('error').text?.slice(0, 300);
  const actions = info.at('task', 'actions').or(info.at('reward_info', 'actions'));
  const reward = record.at('reward').number;
  if (messages.items.length === 0 && reward === undefined) throw new Unreadable('This run has no messages.');
  // The harness grades a run once it ends by itself, and leaves this empty where it ran out of steps.
  const isUngraded = info.fields.some(({ path, value }) => path === 'reward_info' && value.type === 'empty');
  return [
    {
      ...trialOf(record.at('task_id'), record.at('trial'), info.at('task', 'user_id')),
      parts: runParts(conversationParts(messages).flatMap(withWrittenAction)),
      tools: toolsIn(record),
      expectedCalls: expectedCallsOf(actions),
      reward,
      ending: isUngraded ? 'max_steps' : undefined,
      notes: error === undefined ? [] : [`The run crashed: ${error}`],
    },
  ];
}

const [ACTION, OUTPUT] = ['Action:', 'API output: '];

/** With the strategies `act` and `react`, the agent writes each action as JSON, even a reply to the user. */
function withWrittenAction(part: Part): Part[] {
  if (part.kind !== 'reply' && part.kind !== 'user') return [part];
  const { text } = part.text;
  const from = (start: number): Passage => slicePassage(part.text, { start, end: text.length });
  if (part.kind === 'user')
    return text.startsWith(OUTPUT) ? partsOf('tool-result', from(OUTPUT.length)) : [part];
  const end = text.lastIndexOf(ACTION);
  const action = end < 0 ? undefined : tryJson(from(end + ACTION.length));
  if (!action?.has('name')) return [part];
  const isReply = action.at('name').text === 'respond';
  return [
    ...partsOf(
      'thinking',
      slicePassage(part.text, { start: /^\s*Thought:/.exec(text)?.[0].length ?? 0, end }),
    ),
    ...(isReply ? partsOf('reply', action.at('arguments', 'content').passage) : [toolCall(action)]),
  ];
}
