import { createHash } from 'node:crypto';

/** Numbers from 0 to 1 that are the same in every run. */
export function seededRandom(seed: number): () => number {
  let drawn = 0;
  return () => createHash('sha1').update(`${seed} ${drawn++}`).digest().readUInt32BE() / 2 ** 32;
}

/**
 * Records whose steps say how likely they are to be sound, and are so that often. A scorer can then be as wrong about
 * that as a test needs. The digits are spelt as letters, which gives the checks nothing to prove.
 */
export function recordsWithKnownChances(count: number, seed = 1): string[] {
  const random = seededRandom(seed);
  return Array.from({ length: count }, (_, index) => {
    const chances = Array.from({ length: 4 }, () => (random() < 0.2 ? 1 + Math.floor(5 * random()) : 9));
    const steps = chances.map((tenths, step) => `${OPENINGS[step]} ${LETTERS[tenths]}`);
    const label = chances.findIndex((tenths) => random() >= chanceIn(LETTERS[tenths]!));
    return JSON.stringify({ id: `r${index}`, problem: `Solve riddle ${index}.`, steps, label });
  });
}

export function chanceIn(step: string): number {
  const tenths = LETTERS.indexOf(step.at(-1)!);
  return tenths === 9 ? 0.97 : tenths / 10;
}

const LETTERS = 'abcdefghij';
const OPENINGS = ['The first clue is', 'Next comes', 'After that we meet', 'Last of all stands'];
