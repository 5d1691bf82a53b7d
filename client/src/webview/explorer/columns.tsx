import type { VNode } from 'preact';
import type { RowResult, RunRow } from '../../../../server/src/protocol/explorer';
import { disputeText } from '../../../../server/src/protocol/grades';
import type { Outcome } from '../../../../server/src/protocol/report';
import { Id, OutcomeWord, ScoreMark, Text } from '../runs/cells';
import type { Column } from '../runs/column';
import { lastName, whole, wholePercent } from '../words';
import { nameOf } from './filters';
import { lowestOf, Strip } from './strip';
import type { Contents } from './tallies';

const WORST_FIRST: readonly Outcome[] = ['incorrect', 'no-answer', 'cut-off', 'unknown', 'correct'];

export interface RunColumn extends Column<RunRow> {
  /** Without this, every run has it. */
  readonly suits?: (contents: Contents) => boolean;
}

const hasCalls = ({ tools }: Contents): boolean => tools.size > 0;

export const FILE_COLUMN: RunColumn = {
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

export const COLUMNS: readonly RunColumn[] = [
  {
    title: 'Trace',
    width: 80,
    fits: nameOf,
    cell: (row) => <Id id={nameOf(row)} />,
    key: (row) => naturalKey(nameOf(row)),
  },
  {
    title: 'Problem',
    width: 150,
    grows: 2,
    spare: 2,
    cell: ({ problem }) => <Text text={problem} isAside />,
    key: ({ problem }) => problem || null,
  },
  {
    title: 'Outcome',
    width: 92,
    cell: ({ result }) => (result ? <OutcomeCell {...result} /> : <Pending />),
    key: ({ result }) => result && WORST_FIRST.indexOf(result.outcome),
  },
  {
    title: 'Task passed',
    width: 108,
    spare: 1,
    suits: ({ hasTrials }) => hasTrials,
    hint: "How many of the task's trials are right. Sorting by it keeps them together.",
    cell: ({ taskId, peers }) => taskId !== undefined && peers && `${peers.right} of ${peers.count}`,
    key: ({ taskId, taskScope = '', peers }) =>
      taskId !== undefined && peers
        ? `${(peers.right / peers.count).toFixed(4)} ${naturalKey(taskId)} ${taskScope}`
        : null,
  },
  {
    title: 'Score',
    width: 68,
    hint: 'A trace without a score shows its votes: the samples of its problem that give the same answer.',
    fits: (row) => votesOf(row) ?? '',
    cell: (row) =>
      row.result && (
        <span title={row.result.scoreNote ?? undefined}>
          {votesOf(row) ?? <ScoreMark trace={row.result} />}
        </span>
      ),
    key: ({ result, peers }) => result?.score ?? (peers?.votes ? peers.votes / peers.count : null),
  },
  {
    title: 'Step scores',
    width: 110,
    grows: 0.6,
    suits: (contents) => !hasCalls(contents),
    hint: 'Sorts by the lowest.',
    cell: ({ result }) => result && <Strip strip={result.strip} />,
    key: ({ result }) => result && lowestOf(result.strip),
  },
  {
    title: 'First error',
    width: 100,
    cell: ({ result }) =>
      result?.fault &&
      (result.fault.step === null
        ? result.answer === null
          ? 'at the end'
          : 'answer'
        : `step ${result.fault.step + 1}`),
    key: ({ result, stepCount }) => (result?.fault ? (result.fault.step ?? stepCount) : null),
  },
  {
    title: 'Rule',
    width: 104,
    fits: ({ result }) => result?.fault?.kind ?? '',
    cell: ({ result }) => result?.fault && <span title={result.fault.message}>{result.fault.kind}</span>,
    key: ({ result }) => result?.fault?.kind ?? null,
  },
  { ...countColumn('Calls', 64, ({ calls }) => calls?.count ?? 0), suits: hasCalls },
  { ...countColumn('Failed calls', 100, ({ calls }) => calls?.failed ?? 0), suits: hasCalls },
  {
    ...countColumn('Tokens', 84, ({ tokens }) => tokens?.total ?? null),
    suits: ({ hasTokens }) => hasTokens,
  },
  { ...countColumn('Steps', 68, ({ stepCount }) => stepCount), spare: 3 },
  {
    ...countColumn('Length', 78, ({ characters }) => characters),
    spare: 4,
    hint: 'The characters of all its steps.',
  },
  {
    title: 'After answer',
    width: 116,
    spare: 5,
    suits: ({ hasAnswers }) => hasAnswers,
    isNumber: true,
    hint: 'The share of the thinking that follows the first statement of the final answer.',
    cell: ({ result }) => (result?.afterAnswer ? wholePercent(result.afterAnswer) : null),
    key: ({ result }) => result?.afterAnswer ?? null,
  },
];

function countColumn(title: string, width: number, key: (row: RunRow) => number | null): RunColumn {
  const cell = (row: RunRow): string | null => {
    const count = key(row);
    return count === null ? null : whole(count);
  };
  return { title, width, isNumber: true, cell, key };
}

function votesOf({ result, peers }: RunRow): string | null {
  return result?.score === null && peers?.votes ? `${peers.votes} of ${peers.count} votes` : null;
}

function OutcomeCell({ outcome, disputedGrade }: RowResult): VNode {
  if (disputedGrade === null) return <OutcomeWord outcome={outcome} />;
  const dispute = disputeText(disputedGrade);
  return (
    <span title={`But ${dispute}.`}>
      <OutcomeWord outcome={outcome} />{' '}
      <span class="aside" role="img" aria-label={dispute}>
        log {disputedGrade === 'correct' ? '✓' : '✗'}
      </span>
    </span>
  );
}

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
