import { judgeInput } from '../../analysis/examine';
import type { JudgeJob } from '../../analysis/judge';
import { judgeTrace, type Judged } from '../../models/judges/judge-trace';
import type { CritiqueChoices } from '../../protocol/critique';
import type { Scorer, ScorerInput, TraceScores } from '../../core/verdict/scorer';
import type { Reasoning } from '../../core/trace/trace';
import { planOf } from './critique-trace';

/** A judge as a scorer, so that it is measured alike. It fails on a trace that it could not judge in full. */
export function judgeScorer(id: string, judge: JudgeJob, choices: CritiqueChoices): Scorer {
  // After a failure each trace is scored again alone, which must not be paid for again.
  const results = new WeakMap<Reasoning, Promise<TraceScores>>();
  const scoreOnce = (input: ScorerInput): Promise<TraceScores> => {
    const plan = planOf(input.reasoning.steps.keys(), choices);
    const result =
      results.get(input.reasoning) ??
      judgeTrace(judgeInput(input.reasoning, input.evidence), plan, judge.consult()).then(scoresOf);
    results.set(input.reasoning, result);
    return result;
  };
  return { id, readsCalls: true, score: (inputs) => Promise.all(inputs.map(scoreOnce)) };
}

function scoresOf({ steps }: Judged): TraceScores {
  return {
    sound: null,
    steps: steps.map((judged) => {
      if ('verdict' in judged) return { score: judged.probability, reasons: [judged.reason], note: null };
      if (judged.kind === 'failed' || judged.kind === 'cancelled') throw new Error(judged.cause);
      return { score: null, reasons: [], note: judged.cause };
    }),
  };
}
