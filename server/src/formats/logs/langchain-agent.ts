import { impliedPassage, slicePassage } from '../../core/text/passage';
import { blockParts } from '../chat/blocks';
import { jsonPassage } from '../tree/json-text';
import { promptOf } from '../chat/prompt';
import { runFactsIn } from '../chat/run-facts';
import { partsOf, type Draft, type Part } from '../draft';
import { referenceIn } from '../fields/guess';
import type { Value } from '../tree/value';

/** What LangChain's `AgentExecutor` returns: the input, the output, and each action with its observation. */
export function readLangChainAgent(record: Value): Draft[] | null {
  const steps = record.named(['intermediatesteps']).items;
  if (!steps.some((step) => actionOf(step).has('tool'))) return null;
  const output = record.at('output');
  const isStopped = STOPPED.test(output.text ?? '');
  const draft = {
    ...runFactsIn(record, []),
    parts: [
      ...promptOf(record),
      ...steps.flatMap(stepParts),
      ...(isStopped ? [] : blockParts(output, 'reply')),
    ],
    references: referenceIn(record).passages,
    ...(isStopped && { ending: 'iteration or time limit' }),
  };
  return [draft];
}

/** The executor writes this in the model's place. */
const STOPPED = /^Agent stopped due to (?:max iterations|iteration limit)/;
const THOUGHT_LABEL = /^\s*Thought:/;

/** Python saves a pair, and JavaScript an object. */
function actionOf(step: Value): Value {
  const action = step.at(0).or(step.at('action'));
  return action.at('kwargs').or(action);
}

function stepParts(step: Value): Part[] {
  const action = actionOf(step);
  const [name, input] = [action.at('tool').text ?? 'tool', action.named(['toolinput'])];
  const observation = step.at(1).or(step.at('observation'));
  const log = action.at('log').passage;
  // The log of a ReAct agent is what the model wrote. That of any other only repeats the call.
  const end = Math.max(0, log?.text.search(/^Action:/m) ?? 0);
  const start = Math.min(end, THOUGHT_LABEL.exec(log?.text ?? '')?.[0].length ?? 0);
  return [
    ...partsOf('thinking', log && slicePassage(log, { start, end })),
    {
      kind: 'tool-call',
      text: impliedPassage(name, action.span),
      name,
      arguments: input.exists ? (input.passage ?? jsonPassage(input)) : null,
      id: null,
      ...(input.passage && !input.text?.startsWith('{') && { isFreeText: true }),
    },
    ...partsOf(
      'tool-result',
      observation.exists ? (observation.passage ?? jsonPassage(observation)) : undefined,
    ),
  ];
}
