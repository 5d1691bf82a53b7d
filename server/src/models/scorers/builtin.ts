import { Memo } from '../../core/text/memo';
import type { Scorer, StepScore, TraceScores } from '../../core/verdict/scorer';
import type { ModelRunner } from '../onnx/model-runner';
import { featuresOf, type TraceFeatures } from './features/features';
import type { Domain } from './features/subject';
import { MAX_TOKENS } from './features/tokens';
import { readManifest, type Line, type Network } from './manifest';
import { reasonsFor } from './reasons';
import { withSupportHead } from './support/head';
import { Trees, type WeighedStep } from './trees';

export const OUTSIDE_MATHS = 'This is outside maths, where the built-in model is weak.';
const TOO_LONG = `The score rests on this step's first ${MAX_TOKENS} words and symbols.`;
const UNSCORED: StepScore = { score: null, reasons: [], note: null };

/** Boosted trees over the checks' evidence and counts taken from the text. */
export function builtinScorer(runner: ModelRunner, modelFolder: string): Scorer {
  return withSupportHead(scorerOf('builtin-2', 'builtin', runner, modelFolder), runner, modelFolder);
}

/** The baseline that any scorer must beat: it sees only the steps' positions and lengths. */
export function blindScorer(runner: ModelRunner, modelFolder: string): Scorer {
  return scorerOf('blind-2', 'blind', runner, modelFolder);
}

function scorerOf(id: string, name: 'builtin' | 'blind', runner: ModelRunner, folder: string): Scorer {
  let loaded: Trees | undefined;
  return {
    id,
    async score(inputs, signal) {
      const trees = (loaded ??= new Trees((await readManifest(folder))[name], runner, folder));
      // The samples of one problem share its text, and often their first steps.
      const shared = new Memo();
      const traces = inputs.map((input) => featuresOf(input, input.memo ?? shared));
      const areEdited = inputs.some(({ memo }) => memo !== undefined);
      const weighed = await trees.weigh(traces, areEdited, signal);
      return traces.map((trace, at) => scoresOf(trace, weighed[at] ?? [], trees.network));
    },
  };
}

function scoresOf(trace: TraceFeatures, weighed: readonly WeighedStep[], network: Network): TraceScores {
  const { domain, originals } = trace;
  const { step: line, thresholds } = network.domains[domain];
  const steps = new Array<StepScore>(trace.length).fill(UNSCORED);
  const scores = weighed.map(({ clues, outputs }, step) => {
    const [score = NaN, ...without] = outputs.map((output) => 1 - calibrate(line, output));
    const isCut = trace.steps[step]?.notation.length === MAX_TOKENS;
    const note = [domain !== 'maths' && OUTSIDE_MATHS, isCut && TOO_LONG].filter(Boolean).join(' ') || null;
    steps[originals[step] ?? step] = { score, reasons: reasonsFor(score, clues, without), note };
    return score;
  });
  return { steps, sound: scores.length === 0 ? null : soundness(scores, network, domain), thresholds };
}

/** Only the weakest few steps count, so that sound steps cannot add up to a doubt by their number. */
export function soundness(
  scores: readonly number[],
  { weakestSteps, domains }: Network,
  domain: Domain,
): number {
  const weakest = scores.toSorted((a, b) => a - b).slice(0, weakestSteps);
  const allSound = weakest.reduce((product, score) => product * score, 1);
  return calibrate(domains[domain].trace, Math.log(allSound / (1 - allSound)));
}

function calibrate({ slope, intercept }: Line, logOdds: number): number {
  return 1 / (1 + Math.exp(-(slope * logOdds + intercept)));
}
