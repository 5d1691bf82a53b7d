import type { SourceRecord } from '../formats/record';
import { compareWithLabels, measure, type Comparison, type Measures } from '../labels/measures';
import type { Problem } from '../protocol/report';
import type { Scorer } from '../scorers/scorer';
import { inBatches } from './batches';
import { NO_TRACE } from './check-records';
import { examine, NO_EVIDENCE, type Examined } from './examine';
import type { Job } from './options';
import { readSafely } from './read-safely';

/** How well the checks and the scorer together agree with a file's labels. */
export interface Evaluation extends Measures {
  readonly schema: 1;
  readonly scorer: string;
  /** The same for a model that sees only the steps' positions and lengths. */
  readonly blind: Measures;
  /** Traces that were left out because they have no labels. */
  readonly unlabelled: number;
  readonly problems: readonly Problem[];
}

const NO_LABELS = 'No trace in this file has step labels to measure against.';

export async function evaluate(
  records: AsyncIterable<SourceRecord>,
  job: Job,
  blind: Scorer,
): Promise<Evaluation> {
  const [ours, blinds]: [Comparison[], Comparison[]] = [[], []];
  const problems: Problem[] = [];
  const failures = new Set<string>();
  let unlabelled = 0;

  /** A trace whose evidence failed is left out, since its silence is no verdict. */
  const compare = (examined: readonly Examined[]): Comparison[] =>
    examined.flatMap(({ trace, examination }) => {
      const failure = examination.failures.checks ?? examination.failures.scorer;
      if (failure !== null) failures.add(failure);
      return trace.labels && failure === null
        ? compareWithLabels(trace.id, trace.labels, examination.assessment)
        : [];
    });

  for await (const batch of inBatches(records, job.signal)) {
    const readings = batch.map((record) => readSafely(record, job));
    const traces = readings.flatMap((reading) => reading.traces);
    const labelled = traces.filter(({ labels }) => labels !== null);
    unlabelled += traces.length - labelled.length;
    problems.push(
      ...readings.flatMap((reading) => reading.problems).map((each) => ({ file: job.name, ...each })),
    );
    ours.push(...compare(await examine(labelled, job)));
    blinds.push(...compare(await examine(labelled, { ...job, scorer: blind }, () => NO_EVIDENCE)));
  }

  if (ours.length === 0 && failures.size === 0 && (unlabelled > 0 || problems.length === 0)) {
    failures.add(unlabelled > 0 ? NO_LABELS : NO_TRACE);
  }
  problems.push(...[...failures].map((message) => ({ file: job.name, line: null, message })));
  return { schema: 1, scorer: job.scorer.id, ...measure(ours), blind: measure(blinds), unlabelled, problems };
}
