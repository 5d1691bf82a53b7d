import { setFlagsFromString } from 'node:v8';

/** Not for the language server, where both would slow a key. */
export function tuneForCommand(): void {
  // On a large machine V8 would let a heap grow to four times its live size.
  setFlagsFromString('--heap-growing-percent=50');
  // The checks are thousands of functions that each run a little, and Node 20 spends over a quarter of a run's CPU time
  // on optimising them. With about fifteen times its budget it optimises only the hot ones, each by itself. Later
  // versions of V8 have other tiers, and reject the budget.
  if (process.versions.v8.startsWith('11.3.'))
    setFlagsFromString('--interrupt-budget=1000000 --no-turbo-inlining');
}
