import { joinPassages, type Passage } from '../../core/text/passage';
import { toolCall } from '../chat/calls';
import { jsonPassage } from '../tree/json-text';
import { runParts } from '../chat/conversation';
import { toolsOf } from '../chat/tools';
import { tokensOf } from '../chat/usage';
import { asContext, note, partsOf, type Draft, type Part } from '../draft';
import type { Value } from '../tree/value';

export function isAtif(file: Value): boolean {
  return (
    file.at('schema_version').text?.startsWith('ATIF-') ??
    (file.has('steps', 0, 'step_id') && file.has('steps', 0, 'source'))
  );
}

/** The Agent Trajectory Interchange Format. */
export function readAtif(file: Value): Draft[] | null {
  if (!isAtif(file)) return null;
  const steps = file.at('steps').items;
  const [metrics, next] = [file.at('final_metrics'), file.at('continued_trajectory_ref').text];
  const [input, output] = ['prompt', 'completion'].map((side) => metrics.at(`total_${side}_tokens`).number);
  const embedded = file.at('subagent_trajectories').items;
  return [
    {
      id: file.firstOf('trajectory_id', 'session_id').text,
      parts: runParts(trajectoryParts(file)),
      model: [file.at('agent'), ...steps].find((each) => each.has('model_name'))?.at('model_name').text,
      // A sub-agent has tools of its own.
      tools: embedded.length > 0 ? undefined : toolsOf(file.at('agent', 'tool_definitions')),
      tokens:
        input === undefined || output === undefined
          ? tokensOf(...steps.map((step) => step.at('metrics')))
          : { total: input + output, input, output },
      notes: [
        ...(steps.some((step) => step.at('is_copied_context').flag) ? [CONTINUES] : []),
        ...(next === undefined ? [] : [`The run goes on in ${next}, which is read by itself.`]),
      ],
    },
  ];
}

const CONTINUES = 'The run continues an earlier file, whose steps are only context here.';
const ELSEWHERE = "A sub-agent's steps are in another file, which is read by itself.";

function trajectoryParts(trajectory: Value): Part[] {
  const unused = new Map(
    trajectory.at('subagent_trajectories').items.map((each) => [each.at('trajectory_id').text, each]),
  );
  const subAgentParts = (reference: Value): Part[] => {
    const id = reference.at('trajectory_id').text;
    const embedded = unused.get(id);
    return embedded && unused.delete(id) ? trajectoryParts(embedded) : [note(ELSEWHERE)];
  };
  const placeOf = (step: Value): number => step.at('step_id').number ?? NaN;
  const steps = trajectory.at('steps').items.toSorted((a, b) => placeOf(a) - placeOf(b));
  return steps.flatMap((step) => {
    const results = step
      .at('observation', 'results')
      .items.flatMap((result) => [
        ...result.at('subagent_trajectory_ref').items.flatMap(subAgentParts),
        ...resultParts(result),
      ]);
    const parts = [...messageOf(step), ...results];
    return step.at('is_copied_context').flag && step.at('source').text === 'agent' ? asContext(parts) : parts;
  });
}

function messageOf(step: Value): Part[] {
  const [source, text] = [step.at('source').text, textOf(step.at('message'))];
  if (source === 'system' || source === 'user') return partsOf(source, text);
  const calls = step
    .at('tool_calls')
    .items.map((call) => ({ ...toolCall(call), name: call.at('function_name').text ?? 'tool' }));
  return [...partsOf('thinking', step.at('reasoning_content').passage), ...partsOf('reply', text), ...calls];
}

function resultParts(result: Value): Part[] {
  const [content, callId] = [result.at('content'), result.at('source_call_id').text];
  if (!content.exists && callId === undefined) return [];
  return [{ kind: 'tool-result', text: textOf(content) ?? jsonPassage(content.or(result)), callId }];
}

function textOf(content: Value): Passage | undefined {
  const texts = content.oneOrMany.flatMap((part) => part.at('text').or(part).passage ?? []);
  return texts.length > 0 ? joinPassages(texts, '\n\n') : undefined;
}
