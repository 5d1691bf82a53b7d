/** Runs often differ only in a folder, as `v1/out/results.jsonl` and `v2/out/results.jsonl` do. */
export function namesOf(runs: readonly { readonly path: string }[]): string[] {
  const parts = runs.map(({ path }) => path.split('/'));
  const tails = (length: number): string[] => parts.map((each) => each.slice(-length).join('/'));
  const depth = parts[0]?.findIndex((_, index) => new Set(tails(index + 1)).size === runs.length) ?? 0;
  return tails(Math.max(depth, 0) + 1);
}

const EARLIER = [
  'old',
  'older',
  'before',
  'base',
  'baseline',
  'prev',
  'previous',
  'earlier',
  'original',
  'orig',
  'control',
  'main',
];
const LATER = [
  'new',
  'newer',
  'after',
  'candidate',
  'current',
  'later',
  'latest',
  'next',
  'fixed',
  'improved',
  'treatment',
];

/** Below 0 if a run's name says that it is the old one, and above 0 if the new. */
export function ageByName(name: string): number {
  const words = name
    .replace(/(?<=[a-z])(?=[A-Z])/g, ' ')
    .toLowerCase()
    .split(/[^a-z]+/);
  return (
    Number(words.some((word) => LATER.includes(word))) - Number(words.some((word) => EARLIER.includes(word)))
  );
}

/** The old run first: by words such as "old" and "baseline", else by name, with numbers in their order. */
export function oldThenNew<Run extends { readonly path: string }>(runs: readonly Run[]): Run[] {
  const names = namesOf(runs);
  const named = runs.map((run, index) => ({
    run,
    name: (names[index] ?? '').replace(/(?:\.[a-z]+)+$/i, ''),
  }));
  return named
    .sort(
      (a, b) =>
        ageByName(a.name) - ageByName(b.name) || a.name.localeCompare(b.name, 'en', { numeric: true }),
    )
    .map(({ run }) => run);
}
