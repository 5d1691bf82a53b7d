import type { FileInput } from '../../analysis/input';
import { oneLine } from '../../analysis/runs/row-result';
import { type Summary, tallyCalls } from '../../analysis/runs/summary';
import { callsOf } from '../../core/trace/calls';
import { groupKey, hashOf, textOf } from '../../core/trace/identity';
import type { Trace } from '../../core/trace/trace';
import { runFactsOf } from '../../core/trace/turns';
import type { Peers, RunRow } from '../../protocol/explorer';
import type { RunFacts } from '../../protocol/vocabulary';

export type Listing = Omit<RunRow, 'index' | 'result' | 'peers'>;

export interface Row {
  readonly file: FileInput;
  /** Of its record. */
  readonly digest: string;
  /** The same for the samples of one problem or task. */
  readonly group: number;
  readonly listing: Listing;
  /** Null until it is scored. */
  result: RunRow['result'];
  peers: Peers | undefined;
}

type Facts = RunFacts &
  Pick<
    Summary,
    | 'id'
    | 'hasOwnId'
    | 'place'
    | 'problem'
    | 'contextDigest'
    | 'stepCount'
    | 'characters'
    | 'calls'
    | 'recordDigest'
  >;

const LONGEST_PROBLEM = 2000;

export function rowOf(facts: Facts, file: FileInput, result: Row['result']): Row {
  const { id, hasOwnId, place, stepCount, characters, calls, recordDigest: digest } = facts;
  const [key, problem] = [
    `${digest} ${place.trace} ${file.name}`,
    oneLine(facts.problem ?? '', LONGEST_PROBLEM),
  ];
  const context = facts.taskId === undefined ? (facts.contextDigest ?? '') : '';
  return {
    file,
    digest,
    group: hashOf(groupKey({ ...facts, file: file.name }) + context),
    result,
    peers: undefined,
    listing: {
      key,
      file: file.name,
      place,
      id,
      hasOwnId,
      problem,
      stepCount,
      characters,
      ...runFactsOf(facts),
      ...(calls && { calls }),
    },
  };
}

/** A copy, since a slice of a record's text would keep all of that text in memory. */
export function factsOf(trace: Trace, recordDigest: string): Facts {
  const { steps, ...text } = textOf(trace);
  const calls = callsOf(trace).map(({ call }) => ({ name: call.name, failed: call.result?.failed ?? false }));
  return structuredClone({
    ...text,
    ...runFactsOf(trace.metadata),
    ...tallyCalls(calls),
    hasOwnId: trace.hasOwnId,
    place: trace.place,
    stepCount: steps.length,
    characters: steps.reduce((sum, step) => sum + step.text.length, 0),
    recordDigest,
  });
}
