import { impliedPassage } from '../../core/text/passage';
import { textAt } from '../../core/text/span';
import type { ExpectedCall } from '../../core/trace/trace';
import { runParts } from '../chat/conversation';
import { messageParts } from '../chat/message';
import { jsonOf, toolsOf } from '../chat/tools';
import { tokensOf } from '../chat/usage';
import { partsOf, type Draft, type Part } from '../draft';
import type { SourceRecord } from '../record';
import { parseJsonLoosely } from '../tree/parse-json';
import { ABSENT, type Value } from '../tree/value';
import { trialOf } from './trial';

export function tau2ListPath(file: Value): string[] | undefined {
  const isResults = file.has('info', 'agent_info') || file.has('info', 'environment_info');
  return isResults || file.has('simulations', 0, 'task_id') ? ['simulations'] : undefined;
}

/** The policy and the tasks stand once, above the simulations. Each simulation is given the policy and its own task. */
export function tau2Requests(opening: string): (simulation: string) => string | undefined {
  const file = parseJsonLoosely(opening);
  const written = (value: Value): string => (value.exists ? textAt(opening, value.span) : 'null');
  const [environment, model] = [file.at('info', 'environment_info'), file.at('info', 'agent_info', 'llm')];
  const setting = `"environment": ${written(environment)}, "model": ${written(model)}`;
  const requestWith = (task: Value): string => `{${setting}, "task": ${written(task)}}`;
  const requests = new Map(file.at('tasks').items.map((task) => [task.at('id').text, requestWith(task)]));
  return (simulation) =>
    requests.get(parseJsonLoosely(TASK_ID.exec(simulation)?.[1] ?? '').text) ?? requestWith(ABSENT);
}

/** A simulation of tau2-bench. */
export function readTau2(simulation: Value, { request = '' }: SourceRecord): Draft[] | null {
  const isSimulation = simulation.has('termination_reason') || simulation.at('reward_info').type === 'object';
  if (
    !isSimulation ||
    simulation.has('reward') ||
    !simulation.has('task_id') ||
    simulation.at('messages').type !== 'list'
  )
    return null;
  // The user's own use of tools is hidden from the agent.
  const messages = simulation
    .at('messages')
    .items.flatMap((message) => message.at('tool_messages').or(message).oneOrMany);
  const seen = messages.filter((message) => message.at('requestor').text !== 'user');
  const own = seen.filter((message) => message.at('role').text === 'assistant');
  const opening = { start: simulation.span.start, end: simulation.span.start + 1 };
  const setting = parseJsonLoosely(impliedPassage(request, opening));
  const [environment, task] = [setting.at('environment'), setting.at('task')];
  const policy = simulation.at('policy').or(environment.at('policy'));
  const domain = task.at('user_scenario', 'instructions', 'domain').or(environment.at('domain_name'));
  const [expectedCalls, ...alternatives] = acceptedCalls(task, simulation);
  return [
    {
      ...trialOf(simulation.at('task_id'), simulation.at('trial'), domain),
      parts: runParts([...partsOf('system', policy.passage), ...seen.flatMap(partsIn)]),
      model: setting.at('model').text,
      tools: toolsOf(environment.at('tool_defs')),
      expectedCalls,
      alternativeCalls: alternatives.length > 0 ? alternatives : undefined,
      reward: simulation.at('reward_info', 'reward').number,
      tokens: tokensOf(...own.map((message) => message.at('usage'))),
      ending: simulation.at('termination_reason').text,
    },
  ];
}

const TASK_ID = /"task_id"\s*:\s*("(?:[^"\\]|\\.)*"|\d+)/;

function partsIn(message: Value): Part[] {
  const parts = messageParts(message, 'user');
  if (message.at('role').text !== 'assistant') return parts.filter(({ kind }) => kind !== 'tool-call');
  const raw = message.at('raw_data', 'message').or(message.at('raw_data', 'choices', 0, 'message'));
  return [...messageParts(raw).filter(({ kind }) => kind === 'thinking'), ...parts];
}

/** A task may accept several outcomes. A simulation that is saved without its task still lists what was checked. */
function acceptedCalls(task: Value, simulation: Value): ExpectedCall[][] {
  const criteria = task.at('evaluation_criteria');
  const checked = simulation.at('reward_info', 'action_checks').items.map((check) => check.at('action'));
  if (!criteria.exists) return checked.length > 0 ? [callsIn(checked)] : [];
  return [criteria, ...criteria.at('acceptable_outcomes').items]
    .filter((outcome) => outcome.has('actions') && requiresActions(outcome))
    .map((outcome) => callsIn(outcome.at('actions').items));
}

/** A task that is graded only by assertions lists one way to meet them, among many. */
function requiresActions(outcome: Value): boolean {
  const basis = outcome.at('reward_basis');
  return !basis.exists || basis.items.some(({ text }) => text === 'DB' || text === 'ACTION');
}

function callsIn(actions: readonly Value[]): ExpectedCall[] {
  return actions
    .filter((action) => action.at('requestor').text !== 'user')
    .map((action) => {
      const compared = action.at('compare_args');
      const isCompared = (key: string): boolean =>
        !compared.exists || compared.items.some(({ text }) => text === key);
      const given = action.at('arguments').fields.filter(({ path }) => isCompared(path));
      return {
        name: action.at('name').text ?? '',
        arguments: Object.fromEntries(given.map(({ path, value }) => [path, jsonOf(value)])),
      };
    });
}
