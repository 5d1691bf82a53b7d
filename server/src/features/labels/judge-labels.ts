import type { CritiquedTrace } from '../../protocol/critique';
import type { LabelChange } from '../../protocol/labels';

/** A judge's verdicts as labels of its own, which never replace a person's. */
export function judgeLabels(trace: CritiquedTrace): LabelChange[] {
  return trace.steps.flatMap(({ critique }, step) =>
    critique === null
      ? []
      : {
          trace,
          step,
          label: critique.verdict,
          by: 'judge',
          model: trace.review.judge,
          value: Number(critique.probability.toFixed(3)),
        },
  );
}
