import type { SourceRecord } from '../../formats/record';
import { estimateCalls } from '../../models/judges/judge-trace';
import type { CallEstimate, CritiqueChoices } from '../../protocol/critique';
import { inBatches } from '../../analysis/batches';
import { examine } from '../../analysis/examine';
import type { Job } from '../../analysis/options';
import { readSafely } from '../../analysis/read-safely';
import { planFor, planOf } from './critique-trace';

/** Only the choice of suspects needs the checks and the scorer to run. */
export async function estimateRecords(
  records: AsyncIterable<SourceRecord>,
  job: Job,
  choices: CritiqueChoices,
): Promise<CallEstimate> {
  const total = { fewest: 0, most: 0 };
  for await (const batch of inBatches(records, job.signal)) {
    const traces = batch.flatMap((record) => readSafely(record, job).traces);
    const estimates =
      (choices.steps ?? 'all') === 'all'
        ? traces.map((trace) => estimateCalls(trace, planOf(trace.steps.keys(), choices)))
        : (await examine(traces, job)).map((each) => estimateCalls(each.trace, planFor(each, choices)));
    for (const { fewest, most } of estimates) {
      total.fewest += fewest;
      total.most += most;
    }
  }
  return total;
}
