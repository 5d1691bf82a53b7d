import type { Sample } from './fit-calibration';
import type { Failure } from '../../protocol/report';
import { Failures } from './evaluate';
import { examine, reasoningOf } from '../../analysis/examine';
import type { LabelledBatch } from './labelled-batches';

/** They are all held in memory, and six numbers gain nothing from more. */
const MOST_SAMPLES = 5000;

/** The first labelled traces, with the evidence and the scores that a calibration starts from. */
export async function samplesOf(
  batches: AsyncIterable<LabelledBatch>,
): Promise<{ samples: Sample[]; problems: Failure[] }> {
  const samples: Sample[] = [];
  const failures = new Failures();
  for await (const { job, labelled, failures: unread } of batches) {
    failures.all.push(...unread);
    const examined = await examine(
      labelled.map(({ trace }) => trace),
      job,
    );
    labelled.forEach(({ trace, firstError, open, problem }, index) => {
      const own = examined[index];
      if (!own || failures.spoil(own, job.name) || 'unscored' in own.scoring) return;
      const { evidence, scoring: scores } = own;
      samples.push({
        reasoning: reasoningOf(trace),
        evidence,
        scores,
        id: trace.id,
        firstError,
        open,
        problem,
      });
    });
    if (samples.length >= MOST_SAMPLES) break;
  }
  return { samples: samples.slice(0, MOST_SAMPLES), problems: failures.all };
}
