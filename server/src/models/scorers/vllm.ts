import { ChatError } from '../../protocol/chat';
import { baseUrlOf, type Endpoint } from '../../protocol/endpoints';
import { CallQueue, type QueueLimits } from '../chat/call-queue';
import { pool, type Pooled } from '../chat/pooling';
import { QWEN_STEP_TAG, QWEN_SYSTEM_PROMPT } from '../onnx/convert/recipes';
import type { Reasoning } from '../../core/trace/trace';
import type { Scorer, StepScore, TraceScores } from '../../core/verdict/scorer';

export interface VllmOptions extends Endpoint, QueueLimits {
  readonly model: string;
  /** How many traces go in one call. The default is 8. */
  readonly batchSize?: number;
}

/** Steps that follow a problem. */
interface Stretch {
  readonly problem: string;
  readonly steps: readonly string[];
}

type Ask = (texts: readonly string[]) => Promise<Pooled[]>;

const BATCH_SIZE = 8;
const MARKER_START = /<(?=extra_\d+>|\|\w+\|>)/g;
const SUM_TOLERANCE = 0.02;

const WINDOWED =
  "The trace is longer than the server's context, so this step was scored without the earliest steps.";
const TOO_LONG: StepScore = {
  score: null,
  reasons: [],
  note: "This step and the problem together are longer than the server's context.",
};

/** One of Qwen's process reward models, served by vLLM. Throws if the address is not one. */
export function vllmScorer(options: VllmOptions): Scorer {
  const { batchSize = BATCH_SIZE } = options;
  const queue = new CallQueue(options);
  const server = { ...options, ...queue.limits, url: baseUrlOf(options.url) };
  // After a failure each trace is scored again alone, and those that had an answer need no second call.
  const answered = new WeakMap<Reasoning, TraceScores>();
  return {
    id: options.model,
    async score(inputs, signal) {
      const ask: Ask = (texts) => queue.call(() => pool(texts, server, signal), { signal });
      const wanted = inputs
        .map(({ reasoning }) => reasoning)
        .filter((each) => each.steps.length > 0 && !answered.has(each));
      const batches: Reasoning[][] = [];
      while (wanted.length > 0) batches.push(wanted.splice(0, Math.max(1, batchSize)));
      const outcomes = await Promise.allSettled(
        batches.map(async (batch) => {
          const scored = await scoreStretches(batch.map(stretchOf), ask);
          batch.forEach((each, at) =>
            answered.set(each, { steps: scored[at] ?? [], sound: null, isUncalibrated: true }),
          );
        }),
      );
      for (const outcome of outcomes) if (outcome.status === 'rejected') throw outcome.reason;
      return inputs.map(({ reasoning }) => answered.get(reasoning) ?? { steps: [], sound: null });
    },
  };
}

function stretchOf({ problem, steps }: Reasoning): Stretch {
  return { problem: problem?.text ?? '', steps: steps.map(({ text }) => text) };
}

/** Only the server knows what fits, so what it finds too long is halved until it does. */
async function scoreStretches(stretches: readonly Stretch[], ask: Ask): Promise<StepScore[][]> {
  try {
    const pooled = await ask(stretches.map(promptOf));
    return stretches.map(({ steps }, at) => scoresIn(pooled[at] ?? [], steps.length));
  } catch (error) {
    const [only, ...others] = stretches;
    if (!(error instanceof ChatError) || error.fault !== 'overlong' || !only) throw error;
    if (others.length === 0) return [await scoreHalves(only, ask)];
    return (await Promise.all(stretches.map((each) => scoreStretches([each], ask)))).flat();
  }
}

async function scoreHalves({ problem, steps }: Stretch, ask: Ask): Promise<StepScore[]> {
  if (steps.length === 1) return [TOO_LONG];
  const middle = Math.ceil(steps.length / 2);
  const [early = []] = await scoreStretches([{ problem, steps: steps.slice(0, middle) }], ask);
  const [late = []] = await scoreStretches([{ problem, steps: steps.slice(middle) }], ask);
  return [...early, ...late.map((step) => ({ ...step, note: step.note ?? WINDOWED }))];
}

/** Qwen's chat template, written out, since the API takes many texts in a call but only one chat. */
function promptOf({ problem, steps }: Stretch): string {
  const turn = (role: string, text: string): string => `<|im_start|>${role}\n${text}<|im_end|>`;
  const solution = steps.map((step) => asText(step) + QWEN_STEP_TAG).join('');
  return `${[turn('system', QWEN_SYSTEM_PROMPT), turn('user', asText(problem)), turn('assistant', solution)].join('\n')}<|endoftext|>`;
}

/** The server tokenises, so only a space inside a marker keeps the user's text from becoming one. */
function asText(text: string): string {
  return text.replace(MARKER_START, '< ');
}

function scoresIn(rows: Pooled, stepCount: number): StepScore[] {
  if (rows.length !== stepCount || rows.some((row) => row.length !== 2)) {
    const shape = `${rows.length} × ${rows[0]?.length ?? 0} numbers for ${stepCount} steps`;
    throw new Error(
      `The server gave ${shape}. It must serve one of Qwen's process reward models, with step pooling.`,
    );
  }
  // A server that was started without the activation gives logits.
  const areChances = rows.every(
    ([bad = 0, good = 0]) => bad >= 0 && good >= 0 && Math.abs(bad + good - 1) < SUM_TOLERANCE,
  );
  return rows.map(([bad = 0, good = 0]) => ({
    score: areChances ? Math.min(1, good) : 1 / (1 + Math.exp(bad - good)),
    reasons: [],
    note: null,
  }));
}
