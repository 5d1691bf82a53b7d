import type { VNode } from 'preact';
import type { RunRow } from '../../../../server/src/protocol/explorer';
import type { Outcome } from '../../../../server/src/protocol/report';
import { Id, OutcomeWord, ScoreMark, Text } from '../runs/cells';
import type { Column } from '../runs/column';
import { lastName, whole, wholePercent } from '../words';
import { nameOf } from './filters';
import { lowestOf, Strip } from './strip';

const WORST_FIRST: readonly Outcome[] = ['incorrect', 'no-answer', 'cut-off', 'unknown', 'correct'];

export const FILE_COLUMN: Column<RunRow> = {
  title: 'File',
  width: 90,
  grows: 1,
  spare: 1,
  cell: ({ file }) => (
    <span class="aside" title={file}>
      {lastName(file)}
    </span>
  ),
  key: ({ file }) => naturalKey(file),
};

export const COLUMNS: readonly Column<RunRow>[] = [
  {
    title: 'Trace',
    width: 80,
    fits: nameOf,
    cell: (row) => <Id id={nameOf(row)} />,
    key: (row) => naturalKey(nameOf(row)),
  },
  {
    title: 'Problem',
    width: 110,
    grows: 2,
    spare: 2,
    cell: ({ problem }) => <Text text={problem} isAside />,
    key: ({ problem }) => problem || null,
  },
  {
    title: 'Outcome',
    width: 92,
    cell: ({ result }) => (result ? <OutcomeWord outcome={result.outcome} /> : <Pending />),
    key: ({ result }) => result && WORST_FIRST.indexOf(result.outcome),
  },
  {
    title: 'Score',
    width: 68,
    cell: ({ result }) => result && <ScoreMark trace={result} />,
    key: ({ result }) => result?.score ?? null,
  },
  {
    title: 'Step scores',
    width: 110,
    grows: 0.6,
    hint: 'Sorts by the lowest.',
    cell: ({ result }) => result && <Strip strip={result.strip} />,
    key: ({ result }) => result && lowestOf(result.strip),
  },
  {
    title: 'First error',
    width: 100,
    cell: ({ result }) =>
      result?.fault && (result.fault.step === null ? 'answer' : `step ${result.fault.step + 1}`),
    key: ({ result, stepCount }) => (result?.fault ? (result.fault.step ?? stepCount) : null),
  },
  {
    title: 'Rule',
    width: 104,
    fits: ({ result }) => result?.fault?.kind ?? '',
    cell: ({ result }) => result?.fault && <span title={result.fault.message}>{result.fault.kind}</span>,
    key: ({ result }) => result?.fault?.kind ?? null,
  },
  {
    title: 'Steps',
    width: 68,
    spare: 3,
    isNumber: true,
    cell: ({ stepCount }) => whole(stepCount),
    key: ({ stepCount }) => stepCount,
  },
  {
    title: 'Length',
    width: 78,
    spare: 4,
    isNumber: true,
    hint: 'The characters of all its steps.',
    cell: ({ characters }) => whole(characters),
    key: ({ characters }) => characters,
  },
  {
    title: 'After answer',
    width: 116,
    spare: 5,
    isNumber: true,
    hint: 'The share of the thinking that follows the first statement of the final answer.',
    cell: ({ result }) => (result?.afterAnswer ? wholePercent(result.afterAnswer) : null),
    key: ({ result }) => result?.afterAnswer ?? null,
  },
];

function Pending(): VNode {
  return (
    <span class="aside" role="img" aria-label="not scored yet">
      …
    </span>
  );
}

/** Puts "q9" before "q10". A collator would take several times as long. */
function naturalKey(text: string): string {
  return text.toLowerCase().replace(/\d+/g, (digits) => digits.padStart(12, '0'));
}
