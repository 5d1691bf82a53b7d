import { Memo } from '../../../core/text/memo';
import { featuresOf } from '../features/features';
import { readManifest } from '../manifest';
import { moveText } from '../reasons';
import { corrected } from '../soundness';
import type { Scorer, ScorerInput, StepScore, TraceScores } from '../../../core/verdict/scorer';
import { readHead, scoreBy, type Head } from './head';
import type { Impression, ReadSteps } from './impressions';
import { numberReader, type WrittenNumber } from './surprise';

export const READER_ID = 'reader-4';

const NOT_READ = "The reader was fitted to maths only, so this is the built-in model's score.";
/** A number is named if the model gave it less than about 1 chance in 7, and it moves the score by 2 points. */
const NOTABLE_SURPRISE = 2;
const NOTABLE_MOVE = 0.02;
const LONGEST_NUMBER = 20;
const MAX_WEIGHED_NUMBERS = 5;

/** Corrects the built-in model's scores by what a small language model makes of the words and numbers. */
export async function readerScorer(
  builtin: Scorer,
  readSteps: ReadSteps,
  modelFolder: string,
): Promise<Scorer> {
  const [head, manifest] = await Promise.all([readHead(modelFolder), readManifest(modelFolder)]);

  async function scoreTrace(
    input: ScorerInput,
    prior: TraceScores,
    onSteps: (soFar: TraceScores) => void,
    signal?: AbortSignal,
  ): Promise<TraceScores> {
    if (prior.isSupport || scoresIn(prior.steps).length === 0) return prior;
    const { domain } = featuresOf(input, input.memo ?? Memo.forOneRun()).scope;
    if (domain === null || domain === 'science') return { ...prior, steps: prior.steps.map(asNotRead) };
    const { problem, steps: written } = input.reasoning;
    const numbersOf = numberReader(input);
    const steps: StepScore[] = [];
    const onImpression = (impression: Impression): void => {
      const known = prior.steps[steps.length];
      if (known) steps.push(scoreStep(head, known, impression, numbersOf(steps.length, impression)));
      onSteps({ ...prior, steps: [...steps], sound: null });
    };
    const texts = written.map(({ text }) => text);
    await readSteps(problem?.text ?? '', texts, onImpression, signal);
    const { trace } = manifest.builtin.domains[domain];
    const sound = prior.sound && corrected(prior.sound, scoresIn(prior.steps), scoresIn(steps), trace);
    return { ...prior, steps, sound };
  }

  return {
    id: READER_ID,
    async score(inputs, signal, onSteps) {
      const priors = await builtin.score(inputs, signal);
      const results: TraceScores[] = [];
      for (const [index, input] of inputs.entries()) {
        const prior = priors[index];
        if (prior) results.push(await scoreTrace(input, prior, (soFar) => onSteps?.(index, soFar), signal));
      }
      return results;
    },
  };
}

function asNotRead(step: StepScore): StepScore {
  return step.score === null ? step : { ...step, reasons: [NOT_READ, ...step.reasons] };
}

function scoresIn(steps: readonly StepScore[]): number[] {
  return steps.flatMap(({ score }) => score ?? []);
}

function scoreStep(
  head: Head,
  prior: StepScore,
  { state, note }: Impression,
  numbers: readonly WrittenNumber[],
): StepScore {
  if (prior.score === null) return prior;
  const scoreWith = scoreBy(head, prior.score, state);
  const score = scoreWith(numbers);
  const [surprising] = numbers
    .filter(({ surprise }) => surprise >= NOTABLE_SURPRISE)
    .sort((a, b) => b.surprise - a.surprise)
    .slice(0, MAX_WEIGHED_NUMBERS)
    .map((number) => {
      const expected = numbers.map((each) =>
        each === number ? { ...each, surprise: 0, objection: 0 } : each,
      );
      return { text: number.text.slice(0, LONGEST_NUMBER), drop: scoreWith(expected) - score };
    })
    .filter(({ drop }) => drop >= NOTABLE_MOVE)
    .sort((a, b) => b.drop - a.drop);
  const own = surprising
    ? [`The reader did not expect ${surprising.text} here. ${moveText(-surprising.drop)}`]
    : [];
  return { score, reasons: [...own, ...prior.reasons], note };
}
