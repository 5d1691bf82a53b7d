import { groupBy } from '../../core/text/group-by';
import { Memo } from '../../core/text/memo';
import type { Scorer, ScorerInput, StepScore, TraceScores } from '../../core/verdict/scorer';
import type { ModelRunner } from '../onnx/model-runner';
import { NO_STEP_SCORES } from './features/domain';
import { featuresOf, type TraceFeatures } from './features/features';
import { MAX_TOKENS } from './features/tokens';
import { readManifest, type Calibration, type Network } from './manifest';
import { reasonsFor } from './reasons';
import { soundness } from './soundness';
import { withBlindHead } from './support/blind';
import { withSupportHead } from './support/head';
import { Trees, type WeighedStep } from './trees';

const TOO_LONG = `Only the first ${MAX_TOKENS} words and symbols of each stretch of this step were read.`;

/** Boosted trees over the checks' evidence and counts taken from the text. */
export function builtinScorer(runner: ModelRunner, modelFolder: string): Scorer {
  return withSupportHead(scorerOf('builtin-3', 'builtin', runner, modelFolder), runner, modelFolder);
}

/** The baseline that any scorer must beat: it sees only the steps' positions and lengths. */
export function blindScorer(runner: ModelRunner, modelFolder: string): Scorer {
  return withBlindHead(scorerOf('blind-3', 'blind', runner, modelFolder), modelFolder);
}

function scorerOf(id: string, name: 'builtin' | 'blind', runner: ModelRunner, folder: string): Scorer {
  let loaded: Trees | undefined;
  return {
    id,
    async score(inputs, signal) {
      const trees = (loaded ??= new Trees((await readManifest(folder))[name], runner, folder));
      // The samples of one problem share its text, and often their first steps.
      const shared = new Memo();
      const traces = inputs.map((input) => ({ ...input, ...featuresOf(input, input.memo ?? shared) }));
      const areEdited = inputs.some(({ memo }) => memo !== undefined);
      const weighed = await trees.weigh(traces, areEdited, signal);
      return traces.map((trace, at) => scoresOf(trace, weighed[at] ?? [], trees.network));
    },
  };
}

function scoresOf(
  { reasoning, scope, parts, steps: words, table }: ScorerInput & TraceFeatures,
  weighed: readonly WeighedStep[],
  { domains }: Network,
): TraceScores {
  const { domain, ...abstention } = scope;
  const steps = reasoning.steps.map(({ call }): StepScore => {
    const note = call ? NO_STEP_SCORES.agent : domain === null ? scope.noTraceScore : null;
    return { score: null, reasons: [], note };
  });
  if (domain === null) return { steps, sound: null, ...abstention };
  const { step: line, trace, thresholds } = domains[domain];
  const scored = weighed.map(({ clues, outputs }, at) => {
    const [score = NaN, ...without] = outputs.map((output) => scoreOf(output, line));
    return {
      step: parts[at]?.step ?? at,
      score,
      clues,
      without,
      isCut: words[at]?.notation.length === MAX_TOKENS,
    };
  });
  for (const [step, own] of groupBy(scored, ({ step }) => step)) {
    const score = own.reduce((product, part) => product * part.score, 1);
    const moves = own.flatMap((part) =>
      part.clues.map(({ sentence }, at) => ({
        sentence,
        move: score - (score / part.score) * (part.without[at] ?? NaN),
      })),
    );
    steps[step] = {
      score,
      reasons: reasonsFor(score, moves),
      note: own.some(({ isCut }) => isCut) ? TOO_LONG : null,
    };
  }
  const scores = scored.map(({ score }) => score);
  return {
    steps,
    sound: scores.length === 0 ? null : soundness(scores, table, trace),
    thresholds,
    ...abstention,
  };
}

function scoreOf(output: number, { slope, intercept }: Calibration['step']): number {
  return 1 / (1 + Math.exp(slope * output + intercept));
}
