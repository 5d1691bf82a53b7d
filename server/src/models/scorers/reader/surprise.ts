import { contains, type Span } from '../../../core/text/span';
import { verifiedClaims } from '../features/checked';
import type { ScorerInput } from '../../../core/verdict/scorer';
import type { Impression } from './impressions';

/**
 * Surprise means different things for a number that was `copied` from earlier text, a result that a check has
 * `verified`, another `result` of a calculation, and a number that is only `stated`.
 */
const ORIGINS = ['copied', 'verified', 'result', 'stated'] as const;

export interface WrittenNumber {
  readonly text: string;
  readonly origin: (typeof ORIGINS)[number];
  /** In nats, summed over its digits. */
  readonly surprise: number;
  /** The most by which the model preferred another digit to one of these, in nats. */
  readonly objection: number;
}

const NUMBER = /\d+(?:[.,]\d+)*/g;
const AFTER_EQUALS = /(?:=|≈|\\approx)(?:[\s$(-]|\\[a-z]*\{?){0,6}$/;
/** Beyond this, a surprise says more about the notation than about the number. */
const MAX_DIGIT_SURPRISE = 8;

const MEASURES: Readonly<Record<string, (numbers: readonly WrittenNumber[]) => number>> = {
  count: (numbers) => numbers.length,
  greatest: (numbers) => Math.max(0, ...numbers.map(({ surprise }) => surprise)),
  sum: (numbers) => numbers.reduce((sum, { surprise }) => sum + surprise, 0),
  objection: (numbers) => Math.max(0, ...numbers.map(({ objection }) => objection)),
};

export const SURPRISE_FEATURES = ['any', ...ORIGINS].flatMap((origin) =>
  Object.keys(MEASURES).map((measure) => `${origin}.${measure}`),
);

/** In the order of `SURPRISE_FEATURES`. */
export function surpriseFeatures(numbers: readonly WrittenNumber[]): number[] {
  const groups = [numbers, ...ORIGINS.map((origin) => numbers.filter((number) => number.origin === origin))];
  return groups.flatMap((group) => Object.values(MEASURES).map((measure) => Math.log1p(measure(group))));
}

/** Makes a function that lists the numbers of a step. Call it for the steps in their order. */
export function numberReader({
  reasoning,
  evidence,
}: ScorerInput): (step: number, impression: Impression) => WrittenNumber[] {
  const seen = new Set(reasoning.problem?.text.match(NUMBER));
  const verified = verifiedClaims(evidence);
  return (step, { digits }) => {
    const text = reasoning.steps[step]?.text ?? '';
    const claims = verified.filter((claim) => claim.step === step);
    const originOf = (number: string, span: Span): WrittenNumber['origin'] => {
      if (seen.has(number)) return 'copied';
      if (!AFTER_EQUALS.test(text.slice(Math.max(0, span.start - 24), span.start))) return 'stated';
      return claims.some((claim) => contains(claim, span)) ? 'verified' : 'result';
    };
    const numbers: WrittenNumber[] = [];
    let next = 0;
    for (const { 0: number, index: start } of text.matchAll(NUMBER)) {
      if (next >= digits.length) break;
      const guesses = (number.match(/\d/g) ?? []).map((digit) => guessAt(digits[next++], Number(digit)));
      numbers.push({
        text: number,
        origin: originOf(number, { start, end: start + number.length }),
        surprise: guesses.reduce((sum, { surprise }) => sum + surprise, 0),
        objection: guesses.reduce((most, { objection }) => Math.max(most, objection), 0),
      });
      seen.add(number);
    }
    return numbers;
  };
}

function guessAt(
  logChances: readonly number[] = [0],
  digit: number,
): Pick<WrittenNumber, 'surprise' | 'objection'> {
  const surprise = Math.min(MAX_DIGIT_SURPRISE, -(logChances[digit] ?? 0));
  return { surprise, objection: Math.max(0, surprise + Math.max(...logChances)) };
}
