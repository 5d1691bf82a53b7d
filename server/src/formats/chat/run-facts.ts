import { REPLAYED_STEP } from '../../protocol/vocabulary';
import type { Draft, Part } from '../draft';
import type { Value } from '../tree/value';
import { usesTools } from './conversation';
import { expectedCallsOf, toolsIn } from './tools';
import { tokensOf, usageIn } from './usage';

/** What a home-made record says of the run that it holds, by the usual names of such fields. */
export function runFactsIn(record: Value, messages: readonly Value[]): Partial<Draft> {
  const reward = record.named(['reward', 'finallabel']);
  return {
    tools: toolsIn(record),
    expectedCalls: expectedCallsOf(record.named(EXPECTED_CALLS)),
    reward: reward.number ?? (reward.flag === undefined ? undefined : Number(reward.flag)),
    taskId: record.named(['taskid', 'queryindex']).text,
    taskScope: record.named(['domain', 'datasource']).text,
    trial: record.named(['trial', 'sampleindex']).number,
    tokens: tokensOf(usageIn(record)) ?? tokensOf(...messages.map(usageIn)),
    ending: record.named(['terminationreason', 'exitstatus', 'endreason']).text,
  };
}

/** Null for a record that is only a sample, whose `reward` may be any model's score. */
export function factsIfRun(
  record: Value,
  parts: readonly Part[],
  messages: readonly Value[] = [],
): Partial<Draft> | null {
  const facts = runFactsIn(record, messages);
  const isRewarded = facts.reward !== undefined && facts.taskId !== undefined;
  const saysSo = (facts.tools ?? facts.expectedCalls) !== undefined || facts.ending === REPLAYED_STEP;
  return saysSo || isRewarded || usesTools(parts) ? facts : null;
}

const EXPECTED_CALLS = ['expectedcalls', 'expectedtoolcalls', 'expectedactions', 'referencetoolcalls'];
