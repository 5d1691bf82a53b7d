import type { RowResult, RunRow } from '../../../../server/src/protocol/explorer';

interface Filter {
  readonly title: string;
  readonly holds: (result: RowResult | null) => boolean;
  /** It is offered only when some trace meets it. */
  readonly isRare?: boolean;
}

export const FILTERS = {
  all: { title: 'All', holds: () => true },
  wrongAnswer: { title: 'Wrong answer', holds: (result) => result?.outcome === 'incorrect' },
  wrongStep: { title: 'Wrong step', holds: hasWrongStep },
  masked: {
    title: 'Right answer, wrong step',
    holds: (result) => result?.outcome === 'correct' && hasWrongStep(result),
  },
  cutOff: { title: 'Cut off', holds: (result) => result?.outcome === 'cut-off' },
  noAnswer: { title: 'No answer', holds: (result) => result?.outcome === 'no-answer' },
  unretrieved: {
    title: 'Expected answer in no passage',
    holds: (result) => result?.isReferenceUnretrieved === true,
    isRare: true,
  },
  disputed: {
    title: 'Log disagrees',
    holds: (result) => Boolean(result?.disputedGrade),
    isRare: true,
  },
  gate: {
    title: 'Failed a gate',
    holds: (result) => result?.failures.some(({ source }) => source === 'gate') ?? false,
    isRare: true,
  },
} as const satisfies Record<string, Filter>;

export type FilterName = keyof typeof FILTERS;

export const FILTER_LIST = Object.entries(FILTERS) as [FilterName, Filter][];

/** A record without an id goes by its number, from 1, as its document's tab does. */
export function nameOf({ id, hasOwnId, place: { record, trace } }: RunRow): string {
  if (hasOwnId) return id;
  return trace === 0 ? `record ${record + 1}` : `record ${record + 1}, trace ${trace + 1}`;
}

const searchTexts = new WeakMap<RunRow, string>();

/** Every word must occur somewhere, in any case. */
export function searcher(search: string): (row: RunRow) => boolean {
  const words = search.toLowerCase().split(/\s+/).filter(Boolean);
  return (row) => words.every((word) => searchText(row).includes(word));
}

function searchText(row: RunRow): string {
  const known = searchTexts.get(row);
  if (known !== undefined) return known;
  const { file, problem, result } = row;
  const failures = result?.failures.flatMap(({ kind, message }) => [kind, message]) ?? [];
  const text = [
    nameOf(row),
    file,
    problem,
    result?.answer,
    result?.reference,
    result?.cause?.title,
    ...failures,
    ...(row.calls?.tools ?? []),
  ]
    .join(' ')
    .toLowerCase();
  searchTexts.set(row, text);
  return text;
}

function hasWrongStep(result: RowResult | null): boolean {
  return typeof result?.fault?.step === 'number';
}
