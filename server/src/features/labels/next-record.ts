import type { Analysis } from '../../analysis/analysis';
import type { CheckOptions } from '../../analysis/job';
import { readSafely } from '../../analysis/read';
import { recordDigest, textOf } from '../../core/trace/identity';
import type { LabelOrder } from '../../protocol/labels';
import type { RecordPlace, TraceAnchor } from '../../protocol/records';
import { readLabels } from '../../workspace/labels/label-file';
import { mostUrgent, openSteps, type OpenStep } from './queue';

interface RecordChoice extends Pick<CheckOptions, 'scorer' | 'signal'> {
  readonly order: LabelOrder;
  /** Traces not to offer. */
  readonly passed: readonly TraceAnchor[];
}

/** A person is waiting, so the choice is among the first open traces: as many as can be scored in this time. */
const LOOK_AHEAD = { milliseconds: 700, fewest: 3, most: 200 };

/** The trace of a data file that a person should label next; null if none is left. */
export async function nextRecord(
  analysis: Analysis,
  path: string,
  { order, passed, scorer, signal }: RecordChoice,
): Promise<(RecordPlace & { id: string }) | null> {
  const { job, records } = await analysis.open({ path, name: path }, { scorer, signal });
  const book = await readLabels(path);
  const found: { place: RecordPlace & { id: string }; next: OpenStep }[] = [];
  const passedKeys = new Set(passed.map((each) => `${each.recordDigest} ${each.place.trace}`));
  let spent = 0;
  const hasSeenEnough = (): boolean =>
    found.length >= LOOK_AHEAD.most || (found.length >= LOOK_AHEAD.fewest && spent > LOOK_AHEAD.milliseconds);

  for await (const record of records()) {
    job.signal?.throwIfAborted();
    const digest = recordDigest(record);
    for (const [index, trace] of readSafely(record, job).traces.entries()) {
      const place = { record: record.index, trace: index, id: trace.id };
      if (passedKeys.has(`${digest} ${index}`) || openSteps(textOf(trace), [], book, order).length === 0)
        continue;
      if (order !== 'leastCertain') return place;
      const began = Date.now();
      const examined = (await analysis.store.examine([record], job))[0]?.traces[index];
      spent += Date.now() - began;
      const [next] = openSteps(textOf(trace), examined?.assessment.steps ?? [], book, order);
      if (next) found.push({ place, next });
    }
    if (hasSeenEnough()) break;
  }
  return mostUrgent(found, order)?.place ?? null;
}
