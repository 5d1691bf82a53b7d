import { judgeOutcome } from '../../core/maths/answers/outcome';
import type { LabelFormat } from '../../protocol/labels';
import { passagesBeside } from '../../core/trace/passages';
import type { Reasoning, StepLabel } from '../../core/trace/trace';
import { contextsOf } from '../../formats/passages/write';
import type { LabelledTrace, SourcedLabel } from './step-labels';

interface Rated extends SourcedLabel {
  readonly text: string;
}

const RATINGS: Readonly<Record<StepLabel, number>> = { correct: 1, neutral: 0, incorrect: -1 };

/** Each gives a trace's record, or null if the format cannot hold labels with such gaps. */
export const EXPORTERS: Readonly<Record<LabelFormat, (labelled: LabelledTrace) => object | null>> = {
  trl,
  prm800k,
  processbench,
};

/** A neutral step is not false, so it counts as true. */
function trl(labelled: LabelledTrace): object | null {
  const { trace } = labelled;
  const steps = ratedPrefix(labelled);
  if (steps.length === 0) return null;
  return {
    prompt: promptOf(trace),
    completions: steps.map(({ text }) => text),
    labels: steps.map(({ label }) => label !== 'incorrect'),
    id: trace.id,
    labelled_by: steps.map(({ by }) => by),
  };
}

function prm800k(labelled: LabelledTrace): object | null {
  const { trace, open, firstError } = labelled;
  const prefix = ratedPrefix(labelled);
  const steps = prefix.slice(0, prefix.findIndex(({ label }) => label === 'incorrect') + 1 || undefined);
  if (steps.length === 0) return null;
  const { answer, reference } = judgeOutcome(trace);
  return {
    id: trace.id,
    labeler: [...new Set(steps.map(({ by }) => by))].join(', '),
    timestamp: null,
    generation: null,
    is_quality_control_question: false,
    is_initial_screening_question: false,
    question: {
      problem: promptOf(trace),
      ground_truth_solution: null,
      ground_truth_answer: reference,
      pre_generated_steps: writtenSteps(labelled).map(({ text }) => text),
      pre_generated_answer: answer?.text ?? null,
      pre_generated_verifier_score: null,
    },
    label: {
      steps: steps.map(({ text, label }) => ({
        completions: [{ text, rating: RATINGS[label], flagged: null }],
        human_completion: null,
        chosen_completion: label === 'incorrect' ? null : 0,
      })),
      total_time: null,
      finish_reason: open.length > 0 ? 'give_up' : firstError === null ? 'solution' : 'found_error',
    },
  };
}

function processbench(labelled: LabelledTrace): object | null {
  const { trace, open } = labelled;
  const steps = writtenSteps(labelled);
  if (open.length > 0 || steps.length === 0) return null;
  const { outcome } = judgeOutcome(trace);
  const contexts = contextsOf(passagesBeside(trace));
  return {
    id: trace.id,
    generator: trace.metadata.model,
    problem: trace.problem?.text ?? '',
    ...(contexts && { contexts }),
    steps: steps.map(({ text }) => text),
    final_answer_correct: outcome === 'unknown' ? null : outcome === 'correct',
    label: steps.findIndex(({ rated }) => rated?.label === 'incorrect'),
  };
}

/** For a format that has no field for passages. */
function promptOf(trace: Reasoning): string {
  const texts = [...passagesBeside(trace), trace.problem];
  return texts.flatMap((each) => each?.text ?? []).join('\n\n');
}

/** A step is judged after those before it, so none can be left out from the middle. */
function ratedPrefix(labelled: LabelledTrace): Rated[] {
  const prefix: Rated[] = [];
  for (const { text, rated } of writtenSteps(labelled)) {
    if (!rated) break;
    prefix.push({ ...rated, text });
  }
  return prefix;
}

/** An empty step is left out, unless it is the fault. */
function writtenSteps({ trace, labels }: LabelledTrace): { text: string; rated: SourcedLabel | null }[] {
  return trace.steps
    .map(({ text }, step) => ({ text, rated: labels[step] ?? null }))
    .filter(({ text, rated }) => text.trim() !== '' || rated?.label === 'incorrect');
}
