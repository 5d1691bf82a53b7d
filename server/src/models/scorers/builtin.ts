import path from 'node:path';
import type { Domain } from './features/domain';
import { featuresOf, type TraceFeatures } from './features/features';
import { MAX_TOKENS } from './features/tokens';
import { rowWriter } from './features/views';
import { readManifest, type Line, type Network } from './manifest';
import type { ModelRunner } from '../onnx/model-runner';
import { mutedRows, reasonsFrom, type WeighedClue } from './reasons';
import type { Scorer, ScorerInput, StepScore, TraceScores } from '../../core/verdict/scorer';

export const OUTSIDE_MATHS = 'This is outside maths, where the built-in model is weak.';
const TOO_LONG = `The score rests on this step's first ${MAX_TOKENS} words and symbols.`;
const UNSCORED: StepScore = { score: null, reasons: [], note: null };

/** A run takes at most this many rows, so that no message to the model process grows large. */
const MAX_ROWS = 4096;

interface LoadedNetwork extends Network {
  readonly rowsOf: ReturnType<typeof rowWriter>;
  readonly positions: ReadonlyMap<string, number>;
  /** For each row, the uncalibrated log-odds that its step is wrong. */
  readonly run: (rows: Float32Array, signal?: AbortSignal) => Promise<number[]>;
}

/** Boosted trees over the checks' evidence and counts taken from the text. */
export function builtinScorer(runner: ModelRunner, modelFolder: string): Scorer {
  return scorerOf('builtin-2', () => load(runner, modelFolder, 'builtin'));
}

/** The baseline that any scorer must beat: it sees only the steps' positions and lengths. */
export function blindScorer(runner: ModelRunner, modelFolder: string): Scorer {
  return scorerOf('blind-2', () => load(runner, modelFolder, 'blind'));
}

function scorerOf(id: string, loadNetwork: () => Promise<LoadedNetwork>): Scorer {
  let loaded: LoadedNetwork | undefined;
  return {
    id,
    async score(inputs, signal) {
      const network = (loaded ??= await loadNetwork());
      return Promise.all(inputs.map((input) => scoreTrace(network, input, signal)));
    },
  };
}

async function load(runner: ModelRunner, folder: string, name: 'builtin' | 'blind'): Promise<LoadedNetwork> {
  const network = (await readManifest(folder))[name];
  const width = network.features.length;
  return {
    ...network,
    rowsOf: rowWriter(network.features),
    positions: new Map(network.features.map((feature, position) => [feature, position])),
    async run(rows, signal) {
      const results: number[] = [];
      for (let start = 0; start < rows.length; start += MAX_ROWS * width) {
        const data = rows.slice(start, start + MAX_ROWS * width);
        const features = { data, dims: [data.length / width, width] };
        const { wrong } = await runner.run(path.join(folder, network.file), { features }, signal);
        if (!(wrong?.data instanceof Float32Array) || wrong.data.length !== features.dims[0]) {
          throw new TypeError(`${network.file} did not give one score for each step.`);
        }
        results.push(...wrong.data);
      }
      return results;
    },
  };
}

async function scoreTrace(
  network: LoadedNetwork,
  input: ScorerInput,
  signal?: AbortSignal,
): Promise<TraceScores> {
  const features = featuresOf(input);
  const { step: stepLine, thresholds } = network.domains[features.domain];
  const rows = network.rowsOf(features.columns, features.originals.length);
  const muted = mutedRows(rows, network.positions, features.clues);
  const outputs = await network.run(concatenate(rows, muted.rows), signal);
  const all = outputs.map((output) => 1 - calibrate(stepLine, output));
  const scores = all.slice(0, features.originals.length);
  const weighed = muted.clues.map((clue, at) => ({ ...clue, scoreWithout: all[scores.length + at] ?? NaN }));
  return {
    steps: stepScores(input.reasoning.steps.length, features, scores, weighed),
    sound: scores.length === 0 ? null : soundness(scores, network, features.domain),
    thresholds,
  };
}

function stepScores(
  length: number,
  features: TraceFeatures,
  scores: readonly number[],
  clues: readonly WeighedClue[],
): StepScore[] {
  const steps = new Array<StepScore>(length).fill(UNSCORED);
  const reasons = reasonsFrom(scores, clues);
  const lengths = features.columns.get('layout.length');
  features.originals.forEach((original, step) => {
    const notes = [features.domain !== 'maths' && OUTSIDE_MATHS, lengths?.[step] === MAX_TOKENS && TOO_LONG];
    const note = notes.filter(Boolean).join(' ') || null;
    steps[original] = { score: scores[step] ?? NaN, reasons: reasons[step] ?? [], note };
  });
  return steps;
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

function concatenate(first: Float32Array, second: Float32Array): Float32Array {
  const both = new Float32Array(first.length + second.length);
  both.set(first);
  both.set(second, first.length);
  return both;
}
