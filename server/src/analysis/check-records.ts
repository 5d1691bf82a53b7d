import type { SourceRecord } from '../formats/record';
import type { Failure, Report, ReportItem, TraceReport } from '../protocol/report';
import { inBatches } from './batches';
import { checkBatch } from './check-batch';
import type { Job } from './options';
import type { WorkerPool } from './worker-pool';

interface Delegated {
  readonly batch: readonly SourceRecord[];
  readonly result: Promise<ReportItem[] | null>;
}

/** Threads take longer to start than a source of this many batches takes to check. */
const BATCHES_BEFORE_THREADS = 6;
/** A scorer that threads cannot share may take seconds for a trace, and a page is waiting for its scores. */
const RECORDS_WITHOUT_THREADS = 4;

/** The traces and problems of a source, in its order, holding only a few batches in memory. */
export function checkRecords(
  records: AsyncIterable<SourceRecord> | Iterable<SourceRecord>,
  job: Job,
  pool: WorkerPool | null,
): AsyncGenerator<ReportItem> {
  async function* items(): AsyncGenerator<ReportItem> {
    const underWay: Delegated[] = [];
    // Batches wait here until the source proves long enough for threads: warming this one up too would be wasted.
    const held: SourceRecord[][] = [];
    let count = 0;
    const most = job.inBackground && !pool ? RECORDS_WITHOUT_THREADS : undefined;
    for await (const batch of inBatches(records, job.signal, { skip: job.skip, most })) {
      count++;
      if (!pool || (!job.inBackground && (pool.size === 1 || count === 1))) {
        yield* await checkBatch(batch, job);
        continue;
      }
      held.push(batch);
      if (!job.inBackground && count <= BATCHES_BEFORE_THREADS) continue;
      for (const each of held.splice(0))
        underWay.push({ batch: each, result: pool.check(each, job).catch(() => null) });
      // Two each, so that a thread has work while it waits for the model.
      yield* finish(underWay.splice(0, underWay.length - 2 * pool.size));
    }
    for (const batch of held) yield* await checkBatch(batch, job);
    yield* finish(underWay);
  }
  /** What a thread failed to do is done here. */
  async function* finish(delegated: readonly Delegated[]): AsyncGenerator<ReportItem> {
    for (const { batch, result } of delegated) yield* (await result) ?? (await checkBatch(batch, job));
  }
  return withoutRepeats(requiringMappedReference(items(), job));
}

/** A record may lack its reference. If all do, the map is mistyped, and no wrong answer would be noticed. */
async function* requiringMappedReference(
  items: AsyncIterable<ReportItem>,
  { map, name, skip }: Job,
): AsyncGenerator<ReportItem> {
  let [hasTraces, hasReference] = [false, false];
  for await (const item of items) {
    hasTraces ||= 'trace' in item;
    hasReference ||= 'trace' in item && item.trace.reference !== null;
    yield item;
  }
  if (map?.reference !== undefined && !skip && hasTraces && !hasReference)
    yield {
      problem: { file: name, line: null, message: `No record has a reference at "${map.reference}".` },
    };
}

/** Tells each problem of the whole source once. */
export async function* withoutRepeats<Item extends ReportItem>(
  items: AsyncIterable<Item> | Iterable<Item>,
): AsyncGenerator<Item> {
  const told = new Set<string>();
  for await (const item of items) {
    if ('problem' in item && item.problem.line === null) {
      if (told.has(item.problem.message)) continue;
      told.add(item.problem.message);
    }
    yield item;
  }
}

export async function collectReport(
  items: AsyncIterable<ReportItem> | Iterable<ReportItem>,
  { scorer, aggregate }: Job,
): Promise<Report> {
  const traces: TraceReport[] = [];
  const problems: Failure[] = [];
  for await (const item of items) {
    if ('trace' in item) traces.push(item.trace);
    else problems.push(item.problem);
  }
  return { schema: 1, scorer: scorer.id, aggregate, traces, problems };
}
