import { mostUrgent, openSteps, type OpenStep } from './queue';
import { textOf } from './step-labels';
import type { LabelOrder } from '../../protocol/labels';
import type { RecordPlace } from '../../protocol/records';
import { fileRecords } from '../../formats/files/file-records';
import { configured } from '../../workspace/config';
import { examine } from '../../analysis/examine';
import type { Job } from '../../analysis/options';
import { readSafely } from '../../analysis/read-safely';
import { readLabels } from '../../workspace/labels/label-file';

export interface RecordChoice {
  readonly order: LabelOrder;
  /** Traces not to offer. */
  readonly passed: readonly RecordPlace[];
  readonly signal?: AbortSignal;
}

/** A person is waiting, so the choice is among the first open traces: as many as can be scored in this time. */
const LOOK_AHEAD = { milliseconds: 700, fewest: 3, most: 200 };

export async function nextRecord(
  file: string,
  plainJob: Job,
  { order, passed }: RecordChoice,
): Promise<(RecordPlace & { id: string }) | null> {
  const [{ job }, book] = await Promise.all([configured(plainJob, file), readLabels(file)]);
  const found: { place: RecordPlace & { id: string }; next: OpenStep }[] = [];
  const isPassed = (place: RecordPlace): boolean =>
    passed.some(({ record, trace }) => record === place.record && trace === place.trace);
  let spent = 0;
  const hasSeenEnough = (): boolean =>
    found.length >= LOOK_AHEAD.most || (found.length >= LOOK_AHEAD.fewest && spent > LOOK_AHEAD.milliseconds);

  for await (const record of fileRecords(file, job)) {
    job.signal?.throwIfAborted();
    for (const [index, trace] of readSafely(record, job).traces.entries()) {
      const place = { record: record.index, trace: index, id: trace.id };
      if (isPassed(place) || openSteps(textOf(trace), [], book, order).length === 0) continue;
      if (order !== 'leastCertain') return place;
      const began = Date.now();
      const [examined] = await examine([trace], job);
      spent += Date.now() - began;
      const [next] = openSteps(textOf(trace), examined?.examination.assessment.steps ?? [], book, order);
      if (next) found.push({ place, next });
    }
    if (hasSeenEnough()) break;
  }
  return mostUrgent(found, order)?.place ?? null;
}
