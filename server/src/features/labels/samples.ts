import { examine, reasoningOf, type Checks } from '../../analysis/examine';
import type { Assessment } from '../../core/verdict/assess';
import type { Failure } from '../../protocol/report';
import type { Sample } from './fit-calibration';
import type { LabelledBatch } from './labelled-batches';
import type { LabelledTrace } from './step-labels';

export type AssessedSample = Sample & LabelledTrace & { readonly assessment: Assessment };

/**
 * The labelled traces with their evidence and raw scores. One whose evidence failed is left out, since its silence is
 * no verdict, and each cause is added to `failures` once.
 */
export async function samplesOf(
  { job, labelled }: Pick<LabelledBatch, 'job' | 'labelled'>,
  failures: Failure[],
  checks?: Checks,
): Promise<AssessedSample[]> {
  const traces = labelled.map(({ trace }) => trace);
  return (await examine(traces, job, () => checks)).flatMap(
    ({ trace, evidence, scoring, assessment, failures: own }, index) => {
      const [truth, message] = [labelled[index], own.checks ?? own.scorer];
      if (message !== null && !failures.some((told) => told.message === message))
        failures.push({ file: job.name, line: null, message });
      if (message !== null || !truth || 'unscored' in scoring) return [];
      return { ...truth, id: trace.id, reasoning: reasoningOf(trace), evidence, scores: scoring, assessment };
    },
  );
}
