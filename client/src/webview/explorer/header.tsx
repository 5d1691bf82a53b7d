import type { VNode } from 'preact';
import {
  type ExportKind,
  linkTo,
  type RunProgress,
  type RunRow,
} from '../../../../server/src/protocol/explorer';
import { counted } from '../../../../server/src/protocol/figures';
import { AGGREGATE_MEANINGS } from '../../../../server/src/protocol/marks';
import type { PageView, PromptAction } from '../../../../server/src/protocol/pages';
import { FailureList, Header, Note } from '../header';
import { send } from '../host';
import { whole, wholePercent } from '../words';
import type { Contents } from './tallies';
import type { Run } from './use-run';
import type { View } from './view';

export function RunHeader({
  page,
  run: { progress, view },
  selected,
}: {
  readonly page: PageView;
  readonly run: Run;
  readonly selected: RunRow | undefined;
}): VNode {
  const { state, rowCount = 0, scoredCount = 0, problems, problemCount } = progress ?? {};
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
  const prompter = (type: PromptAction['type'], label: string, hint: string): VNode => (
    <vscode-button
      secondary
      disabled={rowCount === 0}
      title={hint}
      onClick={() => send({ type, trace: selected && linkTo(selected) })}
    >
      {label}
    </vscode-button>
  );
  return (
    <>
      <Header
        {...page}
        facts={progress && <Facts progress={progress} view={view} />}
        critiques={progress?.critiques}
        share={state === 'scoring' ? scoredCount / (rowCount || 1) : undefined}
        reloadLabel={state === 'stopped' ? 'Resume' : 'Reload'}
      >
        {prompter(
          'tryPrompt',
          'Try a prompt…',
          'Edit the system prompt, and run these problems again on your model.',
        )}
        {prompter(
          'improvePrompt',
          'Improve it…',
          'A judge proposes changes to the system prompt, and they are tested on your model.',
        )}
        {exporter(
          'records',
          'Export records…',
          'The records in the table, unchanged and in their own format.',
        )}
        {exporter('csv', 'Export CSV…', 'The table, for a spreadsheet.')}
      </Header>
      <FailureList failures={problems} count={problemCount} isAll={rowCount === 0} runName={page.title} />
      <Unscored contents={view.contents} of={scoredCount} />
    </>
  );
}

function Unscored({ contents, of }: { readonly contents: Contents; readonly of: number }): VNode | null {
  const { unscored, scoreNote, hasVotes } = contents;
  if (unscored === 0) return null;
  return (
    <Note>
      {unscored >= of ? 'No trace has a' : `${counted(unscored, 'trace has', 'traces have')} no`} score.{' '}
      {scoreNote} {hasVotes && "The votes of each problem's samples stand in for it."}
    </Note>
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
