import type { Sample } from './fit-calibration';
import type { Failure } from '../../protocol/report';
import type { Scorer, ScorerInput, TraceScores } from '../../core/verdict/scorer';
import type { Step } from '../../core/trace/trace';
import { Failures } from './evaluate';
import { examine } from '../../analysis/examine';
import type { LabelledBatch } from './labelled-batches';

/** They are all held in memory, and six numbers gain nothing from more. */
const MOST_SAMPLES = 5000;

/** The first labelled traces, with the evidence and the scores that a calibration starts from. */
export async function samplesOf(
  batches: AsyncIterable<LabelledBatch>,
): Promise<{ samples: Sample[]; problems: Failure[] }> {
  const samples: Sample[] = [];
  const failures = new Failures();
  for await (const { job, labelled, problems } of batches) {
    const scored = new Map<readonly Step[], ScorerInput & { scores: TraceScores }>();
    const scorer: Scorer = {
      id: job.scorer.id,
      async score(inputs, signal) {
        const results = await job.scorer.score(inputs, signal);
        results.forEach((scores, index) => {
          const input = inputs[index];
          if (input) scored.set(input.reasoning.steps, { ...input, scores });
        });
        return results;
      },
    };
    failures.problems.push(...problems);
    const traces = labelled.map(({ trace }) => trace);
    const examined = await examine(traces, { ...job, scorer });
    labelled.forEach(({ trace, firstError, open, problem }, index) => {
      const [own, raw] = [examined[index], scored.get(trace.steps)];
      if (own && !failures.spoil(own, job.name) && raw)
        samples.push({ ...raw, id: trace.id, firstError, open, problem });
    });
    if (samples.length >= MOST_SAMPLES) break;
  }
  return { samples: samples.slice(0, MOST_SAMPLES), problems: failures.problems };
}
