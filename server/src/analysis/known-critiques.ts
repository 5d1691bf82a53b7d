import type { SourceRecord } from '../formats/record';
import type { CritiquedTrace, MethodName } from '../protocol/critique';
import type { TraceReport } from '../protocol/report';
import { critiqueTrace, planOf } from './critique';
import type { FoundTrace } from './examine';
import type { Item } from './items';
import type { Job } from './job';
import type { KnownAs } from './judge';
import type { Lookup } from './scheduler';
import type { Store } from './store';

/** Has a run's results take in the critiques of the job's judge. Only a trace that it has critiqued is read again. */
export function withKnownCritiques<T extends KnownAs & Pick<TraceReport, 'place'>>(
  lookUp: Lookup<Item<T>[]>,
  store: Store,
  job: Job,
  resultOf: (report: TraceReport, record: SourceRecord) => T | Promise<T>,
): Lookup<Item<T>[]> {
  const judge = job.critiquesBy;
  if (!judge) return lookUp;
  const amended = async (item: Item<T>, record: SourceRecord): Promise<Item<T>> => {
    const method = 'trace' in item ? await judge.methodUsedOn(item.trace) : null;
    if (!('trace' in item) || method === null) return item;
    const examined = (await store.examine([record], job))[0]?.traces[item.trace.place.trace];
    const critiqued = examined && (await knownCritique(examined, method));
    return critiqued ? { trace: await resultOf(critiqued, record) } : item;
  };
  return (record) => ({
    ...lookUp(record),
    amend: (items) => Promise.all(items.map((item) => amended(item, record))),
  });
}

/** Null if the replies have left the cache. */
export async function knownCritique(found: FoundTrace, method: MethodName): Promise<CritiquedTrace | null> {
  const judge = found.job.critiquesBy?.begin({ signal: found.job.signal });
  const critiqued = judge && (await critiqueTrace(found, planOf([], { method }), judge));
  return critiqued?.steps.some(({ critique }) => critique !== null) ? critiqued : null;
}
