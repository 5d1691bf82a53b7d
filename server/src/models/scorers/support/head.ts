import { readFile } from 'node:fs/promises';
import path from 'node:path';
import { z } from 'zod';
import { conflictsIn } from '../../../core/support/conflicts';
import { groundingOf, type Grounding, type Sentence } from '../../../core/support/sentences';
import { brief } from '../../../core/text/brief';
import { Memo } from '../../../core/text/memo';
import { textAt } from '../../../core/text/span';
import { isWorkedOut, sentenceSteps } from '../../../core/trace/passages';
import type { Reasoning } from '../../../core/trace/trace';
import { along } from '../../../core/verdict/calibration';
import type { Scorer, ScorerInput, StepScore, TraceScores } from '../../../core/verdict/scorer';
import { UNSEEN } from '../../../protocol/remarks';
import type { ModelRunner } from '../../onnx/model-runner';
import { supportRows } from './features';

const line = z.object({ slope: z.number(), intercept: z.number() });
const counts = z.record(z.string(), z.number()).transform((byStem) => new Map(Object.entries(byStem)));
const manifestSchema = z.object({
  version: z.literal(1),
  features: z.array(z.string()),
  /** From the graph's output to the log-odds that a sentence is unsupported. */
  step: line,
  /** From the product of the sentences' scores to the chance that all are supported. */
  trace: line,
  warning: z.number(),
  tick: z.number(),
  added: counts,
  common: counts,
});

type Manifest = z.infer<typeof manifestSchema>;

const NOT_ENGLISH = 'The built-in scorer compares an answer with its passages only in English.';
const NOT_THE_ANSWER = 'Only the sentences of the reply are scored against the passages.';
const MOST_NAMED_WORDS = 6;
/** The likeliest first error is named only if it is likelier than not. */
export const GUESS = { guess: 0.5, soundWeight: 0 };

export function withSupportHead(ofReasoning: Scorer, runner: ModelRunner, folder: string): Scorer {
  let loaded: Manifest | undefined;
  const scoreSupport = async (
    { reasoning, checksMemo }: ScorerInput,
    signal?: AbortSignal,
  ): Promise<TraceScores> => {
    const memo = checksMemo ?? Memo.forOneRun();
    const grounding = groundingOf(reasoning, memo);
    if (!grounding?.isEnglish)
      return { steps: unscored(reasoning, NOT_ENGLISH), sound: null, noTraceScore: NOT_ENGLISH };
    loaded ??= manifestSchema.parse(JSON.parse(await readFile(path.join(folder, 'support.json'), 'utf8')));
    const { features } = loaded;
    const rows = supportRows(grounding, memo.latest(conflictsIn, grounding), loaded);
    const data = Float32Array.from(rows.flatMap((row) => features.map((name) => row[name] ?? NaN)));
    const inputs = { features: { data, dims: [rows.length, features.length] } };
    const { wrong } = await runner.run(path.join(folder, 'support.onnx'), inputs, signal);
    return scoresOf(reasoning, grounding, Array.from(wrong?.data ?? [], Number), loaded);
  };
  return byKindOfTrace(ofReasoning, scoreSupport);
}

/** An answer from documents goes to the support head, and every other trace to the scorer of reasoning. */
export function byKindOfTrace(
  ofReasoning: Scorer,
  scoreSupport: (input: ScorerInput, signal?: AbortSignal) => Promise<TraceScores>,
): Scorer {
  return {
    id: ofReasoning.id,
    async score(inputs, signal, onSteps) {
      const others = inputs.filter(({ reasoning }) => !restsOnPassages(reasoning));
      if (others.length === inputs.length) return ofReasoning.score(inputs, signal, onSteps);
      const theirs = await ofReasoning.score(others, signal);
      return Promise.all(
        inputs.map(async (input) => theirs[others.indexOf(input)] ?? scoreSupport(input, signal)),
      );
    },
  };
}

function restsOnPassages(reasoning: Reasoning): boolean {
  return sentenceSteps(reasoning).length > 0 && !isWorkedOut(reasoning.steps);
}

function scoresOf(
  reasoning: Reasoning,
  { sentences }: Grounding,
  outputs: readonly number[],
  head: Manifest,
): TraceScores {
  const steps = unscored(reasoning, NOT_THE_ANSWER);
  let allSound = 1;
  for (const [at, sentence] of sentences.entries()) {
    const score = 1 / (1 + Math.exp(head.step.slope * (outputs[at] ?? NaN) + head.step.intercept));
    steps[sentence.step] = { score, reasons: reasonsOf(sentence), note: null };
    allSound *= score;
  }
  const thresholds = { ...GUESS, warning: head.warning, tick: head.tick };
  return { steps, sound: along(head.trace, allSound), thresholds, isSupport: true };
}

function reasonsOf({ text, unseen, computed, claimsNothing }: Sentence): string[] {
  const listed = (words: Sentence['unseen']): string => {
    const written = [...new Set(words.map((word) => `"${brief(textAt(text, word), 30)}"`))];
    return (
      written.slice(0, MOST_NAMED_WORDS).join(', ') + (written.length > MOST_NAMED_WORDS ? ' and more' : '')
    );
  };
  if (claimsNothing) return [];
  return [
    unseen.length > 0 ? `${UNSEEN} ${listed(unseen)}.` : 'It adds no word to those that the model was given.',
    ...(computed.length > 0 ? [`Follows from given figures: ${listed(computed)}.`] : []),
  ];
}

function unscored({ steps }: Reasoning, note: string): StepScore[] {
  return steps.map(() => ({ score: null, reasons: [], note }));
}
