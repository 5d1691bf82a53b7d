import type { VNode } from 'preact';
import type { ExportKind, RunProgress } from '../../../../server/src/protocol/explorer';
import { counted } from '../../../../server/src/protocol/figures';
import { AGGREGATE_MEANINGS } from '../../../../server/src/protocol/marks';
import type { ExplorerStatus } from '../../../../server/src/protocol/run-pages';
import { Notice, Problems, ProgressLine } from '../runs/notices';
import { whole, wholePercent } from '../runs/words';
import { send } from './host';
import type { View } from './view';

interface Props {
  readonly status: ExplorerStatus;
  readonly progress: RunProgress | null;
  readonly view: View;
}

export function Header({ status: { name, failure, isUnsaved }, progress, view }: Props): VNode {
  const state = failure === null ? (progress?.state ?? 'listing') : 'done';
  const isWorking = state === 'listing' || state === 'scoring';
  const [action, type] = isWorking
    ? (['Cancel', 'cancel'] as const)
    : state === 'stopped'
      ? (['Resume', 'resume'] as const)
      : (['Reload', 'again'] as const);
  const exporter = (kind: ExportKind, label: string, hint: string): VNode => (
    <vscode-button
      secondary
      disabled={view.rows.length === 0}
      title={hint}
      onClick={() => send({ type: 'export', kind, keys: view.rows.map(({ key }) => key) })}
    >
      {label}
    </vscode-button>
  );
  return (
    <>
      <header>
        <div>
          <h1>{name}</h1>
          <p class="aside">
            {progress ? <Facts progress={progress} view={view} /> : isWorking && 'Reading…'}
          </p>
          <p class="unseen" role="status">
            {isWorking ? 'Scoring' : state === 'done' ? 'Finished' : 'Stopped'}
          </p>
        </div>
        <div class="toolbar">
          <vscode-button secondary={state !== 'stopped'} onClick={() => send({ type })}>
            {action}
          </vscode-button>
          {exporter(
            'records',
            'Export records…',
            'The records in the table, unchanged and in their own format.',
          )}
          {exporter('csv', 'Export CSV…', 'The table, for a spreadsheet.')}
        </div>
        {isWorking && (
          <ProgressLine
            share={progress?.state === 'scoring' ? progress.scoredCount / (progress.rowCount || 1) : null}
          />
        )}
      </header>
      {failure !== null && <Notice tone="error">The run could not be explored: {failure}</Notice>}
      {isUnsaved && (
        <Notice tone="info">These rows are from the disk. Save your edits to see them here.</Notice>
      )}
      {progress && (
        <Problems
          problems={progress.problems}
          count={progress.problemCount}
          isAll={progress.rowCount === 0}
          nameOf={(file) => file || name}
          send={send}
        />
      )}
    </>
  );
}

const MOST_NAMED = 20;

function Facts({ progress, view }: { readonly progress: RunProgress; readonly view: View }): VNode {
  const { state, rowCount, scoredCount, fileCount, passedOver, scorer, aggregate } = progress;
  const { right, wrong } = view.grades;
  const facts = [
    counted(rowCount, 'trace') +
      (fileCount > 1 ? ` in ${counted(fileCount, 'file')}` : '') +
      (state === 'listing' ? ' so far' : ''),
    (state === 'stopped' || scoredCount < rowCount) &&
      `${whole(scoredCount)} scored${state === 'stopped' ? ', then stopped' : ''}`,
    right + wrong > 0 && `${wholePercent(right / (right + wrong))} right of ${whole(right + wrong)} graded`,
  ];
  return (
    <>
      {facts.filter(Boolean).join(' · ')}
      {passedOver.length > 0 && (
        <span title={`No sign of a trace in:\n${passedOver.slice(0, MOST_NAMED).join('\n')}`}>
          {` · ${counted(passedOver.length, 'file')} skipped`}
        </span>
      )}
      <span title={`A trace's score is ${AGGREGATE_MEANINGS[aggregate]}.`}> · scorer: {scorer}</span>
    </>
  );
}
