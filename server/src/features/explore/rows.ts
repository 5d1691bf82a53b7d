import type { FileInput } from '../../analysis/input';
import { oneLine } from '../../analysis/runs/row-result';
import type { Summary } from '../../analysis/runs/summary';
import type { Trace } from '../../core/trace/trace';
import type { RunRow } from '../../protocol/explorer';

export type Listing = Omit<RunRow, 'index' | 'result'>;

export interface Row {
  readonly file: FileInput;
  /** Of its record. */
  readonly digest: string;
  readonly listing: Listing;
  /** Null until it is scored. */
  result: RunRow['result'];
}

type Facts = Pick<
  Summary,
  'id' | 'hasOwnId' | 'place' | 'problem' | 'stepCount' | 'characters' | 'recordDigest'
>;

const LONGEST_PROBLEM = 2000;

export function rowOf(facts: Facts, file: FileInput, result: Row['result']): Row {
  const { id, hasOwnId, place, stepCount, characters, recordDigest: digest } = facts;
  const [key, problem] = [
    `${digest} ${place.trace} ${file.name}`,
    oneLine(facts.problem ?? '', LONGEST_PROBLEM),
  ];
  return {
    file,
    digest,
    result,
    listing: { key, file: file.name, place, id, hasOwnId, problem, stepCount, characters },
  };
}

/** A copy, since a slice of a record's text would keep all of that text in memory. */
export function factsOf({ id, hasOwnId, place, problem, steps }: Trace, recordDigest: string): Facts {
  const characters = steps.reduce((sum, { text }) => sum + text.length, 0);
  return structuredClone({
    id,
    hasOwnId,
    place,
    problem: problem?.text ?? null,
    stepCount: steps.length,
    characters,
    recordDigest,
  });
}
