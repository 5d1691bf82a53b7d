import { areaUnderCurve, mean, share } from '../../core/statistics/statistics';
import {
  CURVES,
  type Accuracy,
  type CurveName,
  type RankAccuracy,
  type RankedGroup,
} from '../../protocol/ranking';
import { shareInterval } from '../../core/statistics/intervals';
import { isGraded, type RunTrace } from '../../analysis/runs/run-trace';
import { choose } from './choose';
import { accepted, type Entrant, type Field } from './field';

/** Each shuffle uses every sample once. A large run needs fewer, as its many problems average out. */
const SHUFFLES = { fewest: 4, most: 200, samplesInAll: 200_000 } as const;

/** The one place in ranking that reads outcomes. `groups` holds the result for each field. */
export function accuracyOf(allFields: readonly Field[], groups: readonly RankedGroup[]): RankAccuracy | null {
  const hasGrades = (field?: Field): boolean => field?.entrants.some(({ trace }) => isGraded(trace)) ?? false;
  const fields = allFields.filter(hasGrades);
  if (fields.length === 0) return null;
  const withInterval = (value: number | null): Accuracy => ({
    value: value ?? 0,
    ...shareInterval(value ?? 0, fields.length),
  });
  const everyone = fields.flatMap(({ entrants }) => entrants);
  const statesConfidence = everyone.some(({ confidence }) => confidence !== null);
  const names = (Object.keys(CURVES) as CurveName[]).filter(
    (name) => statesConfidence || (name !== 'confidence' && name !== 'rlcr'),
  );
  const sizes = sizesUpTo(fields.reduce((most, { entrants }) => Math.max(most, entrants.length), 1));
  const shuffles = Math.max(
    SHUFFLES.fewest,
    Math.min(SHUFFLES.most, SHUFFLES.samplesInAll / everyone.length),
  );
  const bySize = sizes.map((size) =>
    fields.map((field) => {
      const draws = drawsFrom(field, size, shuffles);
      return names.map(
        (name) => (name === 'chance' ? share(field.entrants, isRight) : share(draws, succeeds(name))) ?? 0,
      );
    }),
  );
  const gradedGroups = groups.filter((_, index) => hasGrades(allFields[index]));
  return {
    problemCount: fields.length,
    picked: withInterval(share(gradedGroups, ({ outcome }) => outcome === 'correct')),
    sizes,
    curves: names.map((name, at) => ({
      name,
      points: bySize.map((byField) => withInterval(mean(byField.map((shares) => shares[at] ?? 0)))),
    })),
    auc: mean(fields.flatMap((field) => aucOf(field) ?? [])),
  };
}

function succeeds(name: Exclude<CurveName, 'chance'>): (draw: readonly Entrant[]) => boolean {
  if (name === 'oracle') return (draw) => draw.some(isRight);
  return (draw) => {
    const choice = choose(name, accepted(draw));
    return choice !== null && isRight(choice.pick);
  };
}

function isRight({ trace }: { readonly trace: RunTrace }): boolean {
  return trace.sample.outcome === 'correct';
}

function aucOf({ entrants }: Field): number | null {
  return areaUnderCurve(
    entrants.flatMap((entrant) =>
      entrant.score === null ? [] : { score: entrant.score, isSound: isRight(entrant) },
    ),
  );
}

function sizesUpTo(largest: number): number[] {
  return [...Array.from({ length: Math.ceil(Math.log2(largest)) }, (_, power) => 2 ** power), largest];
}

/** Subsets of one size, each in the field's own order. The samples' text seeds them, so they are the same each time. */
function drawsFrom({ entrants }: Field, size: number, shuffles: number): (readonly Entrant[])[] {
  if (size >= entrants.length) return [entrants];
  if (size === 1) return entrants.map((entrant) => [entrant]);
  const random = randomFrom(entrants[0]?.trace.fingerprint ?? 0);
  return Array.from({ length: shuffles }).flatMap(() => {
    const shuffled = entrants
      .map((entrant, rank) => ({ entrant, rank, key: random() }))
      .sort((a, b) => a.key - b.key);
    return Array.from({ length: Math.floor(entrants.length / size) }, (_, block) =>
      shuffled
        .slice(block * size, (block + 1) * size)
        .sort((a, b) => a.rank - b.rank)
        .map(({ entrant }) => entrant),
    );
  });
}

/** Park and Miller's generator. */
function randomFrom(seed: number): () => number {
  const modulus = 2 ** 31 - 1;
  let state = (seed % (modulus - 1)) + 1;
  return () => (state = (state * 48_271) % modulus);
}
