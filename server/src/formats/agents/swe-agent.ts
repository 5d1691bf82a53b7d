import { isBlank } from '../../core/text/lines';
import { slicePassage, trimPassage } from '../../core/text/passage';
import { toolCall } from '../chat/calls';
import { runParts } from '../chat/conversation';
import { systemParts } from '../chat/message';
import { partsOf, type Draft, type Part } from '../draft';
import { ABSENT, type Value } from '../tree/value';
import { decoded } from './decoded';

export function isSweAgent(file: Value): boolean {
  const [step, message] = [file.at('trajectory', 0), file.at('history', 0)];
  return step.at('action').type === 'string' || (message.has('role') && message.has('agent'));
}

/** A `.traj` file. Its `trajectory` is the run, and only its `history` has the prompts and the calls as they were made. */
export function readSweAgent(file: Value): Draft[] | null {
  if (!isSweAgent(file)) return null;
  const history = file.at('history').or(file.at('trajectory', 0).firstOf('query', 'messages')).items;
  const isOwn = (message: Value): boolean =>
    message.at('role').text === 'assistant' && !message.at('is_demo').flag;
  const first = history.findIndex(isOwn);
  const [prompts, later] = first < 0 ? [history, []] : [history.slice(0, first), history.slice(first)];
  const steps = file.at('trajectory').items;
  const work = steps.length > 0 ? trajectoryParts(steps, later.filter(isOwn)) : historyParts(later);
  const [config, stats] = [decoded(file.at('replay_config')), file.at('info', 'model_stats')];
  const [input, output] = [stats.at('tokens_sent').number, stats.at('tokens_received').number];
  const taskId = file.at('instance_id').or(config.at('problem_statement', 'id')).text;
  const asked =
    prompts.length > 0
      ? prompts.flatMap(promptParts)
      : partsOf('user', file.firstOf('problem', 'question', 'task').passage);
  return [
    {
      id: taskId,
      taskId,
      parts: runParts([...asked, ...work]),
      model: config.at('agent', 'model', 'name').text,
      reward: file.at('reward').number,
      tokens:
        input === undefined || output === undefined ? undefined : { total: input + output, input, output },
      ending: file.at('info', 'exit_status').text,
    },
  ];
}

/** A demonstration is part of the instructions, whoever speaks in it. */
function promptParts(message: Value): Part[] {
  const isTask = message.at('role').text === 'user' && !message.at('is_demo').flag;
  return systemParts(message).map((part) =>
    isTask && part.kind === 'system' ? { ...part, kind: 'user' } : part,
  );
}

function trajectoryParts(steps: readonly Value[], replies: readonly Value[]): Part[] {
  let next = 0;
  return steps.flatMap((step) => {
    // The history may lack a step.
    const isSame = replies[next]?.at('action').text?.trim() === step.at('action').text?.trim();
    const parts = actionParts(step, (isSame && replies[next++]) || ABSENT);
    const hasCall = parts.some(({ kind }) => kind === 'tool-call');
    return [...parts, ...(hasCall ? partsOf('tool-result', step.at('observation').passage) : [])];
  });
}

function historyParts(messages: readonly Value[]): Part[] {
  return messages.flatMap((message): Part[] => {
    if (message.at('role').text === 'assistant') return actionParts(message, message);
    const text = message.at('content').passage ?? message.at('content', 0, 'text').passage;
    return partsOf('tool-result', text);
  });
}

function actionParts(step: Value, message: Value): Part[] {
  const said = partsOf('reply', step.firstOf('thought', 'response', 'content').passage);
  const calls = step.at('tool_calls').or(message.at('tool_calls')).items;
  if (calls.length > 0) return [...said, ...calls.map(toolCall)];
  const action = step.at('action').passage;
  if (!action || isBlank(action.text)) return said;
  const text = trimPassage(action);
  const name = /^\S+/.exec(text.text)?.[0] ?? '';
  const rest = trimPassage(slicePassage(text, { start: name.length, end: text.text.length }));
  return [
    ...said,
    { kind: 'tool-call', text, name, arguments: rest.text ? rest : null, id: null, isFreeText: true },
  ];
}
