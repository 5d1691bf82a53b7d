import type { ComponentChildren, VNode } from 'preact';
import { counted } from '../../../server/src/protocol/figures';
import { critiquesText, type CritiquesUsed } from '../../../server/src/protocol/judging';
import type { PageView } from '../../../server/src/protocol/pages';
import type { Failure } from '../../../server/src/protocol/report';
import { send } from './host';
import { lastName, whole } from './words';

interface Props extends PageView {
  /** In the title's place. */
  readonly heading?: ComponentChildren;
  /** One line on the result. */
  readonly facts?: ComponentChildren;
  readonly critiques?: CritiquesUsed | null;
  /** How much of the work is done, if that is known. */
  readonly share?: number;
  readonly reloadLabel?: string;
  readonly onReload?: () => void;
  /** The page's own controls. */
  readonly children: ComponentChildren;
}

const STATUS = {
  working: 'Working',
  done: 'Finished',
  stale: 'Finished',
  cancelled: 'Stopped',
  failed: 'Stopped',
};

/** The top of a page, in each state of its work. */
export function Header(props: Props): VNode {
  const { title, work, isUnsaved, facts, share, reloadLabel = 'Reload', children } = props;
  const { onReload = () => send({ type: 'reload' }) } = props;
  const isWorking = work?.state === 'working';
  return (
    <>
      <header class="toolbar">
        <div class="title">
          <h1>{props.heading ?? title}</h1>
          <p class="aside">
            {facts || (isWorking ? work.text : work?.state === 'cancelled' && 'Cancelled.')}
          </p>
          {props.critiques && <p class="aside">{critiquesText(props.critiques)}</p>}
          <p class="unseen" role="status">
            {work && STATUS[work.state]}
          </p>
        </div>
        <div class="toolbar">
          {children}
          <vscode-button
            secondary={isWorking || work?.state === 'done'}
            onClick={isWorking ? () => send({ type: 'cancel' }) : onReload}
          >
            {isWorking ? 'Cancel' : reloadLabel}
          </vscode-button>
        </div>
        {isWorking && (
          <div
            class="progress"
            role="progressbar"
            aria-label="Progress"
            aria-valuenow={share && Math.floor(100 * share)}
            style={{ '--share': share }}
          />
        )}
      </header>
      {work?.state === 'failed' && (
        <p class="notice error" role="alert">
          {work.text}
        </p>
      )}
      {work?.state === 'stale' && <Note>A file or a setting has changed since this was worked out.</Note>}
      {isUnsaved && <Note>This page shows what is on disk. Save your edits to see them here.</Note>}
    </>
  );
}

export function Note({ children }: { readonly children: ComponentChildren }): VNode {
  return (
    <p class="notice info" role="status">
      {children}
    </p>
  );
}

interface FailuresProps {
  readonly failures?: readonly Failure[];
  readonly count?: number;
  /** There is nothing else to look at. */
  readonly isAll: boolean;
  /** Given where files are named within their run, and a run of one file goes by this. */
  readonly runName?: string;
  readonly during?: string;
}

const MOST_LISTED = 200;

/** What could not be read or done, each with a way to get to it. */
export function FailureList({
  failures = [],
  count = failures.length,
  isAll,
  runName,
  during = 'reading or checking',
}: FailuresProps): VNode | null {
  const listed = failures.slice(0, MOST_LISTED);
  if (count === 0) return null;
  return (
    <details class="notice warning" open={isAll || count === 1}>
      <summary>
        {counted(count, 'problem')} in {during}
      </summary>
      <ul>
        {listed.map(({ file, line, message, candidates }, index) => (
          <li key={index}>
            <button class="link" onClick={() => send({ type: 'showSource', file, line })}>
              {runName ? file || runName : lastName(file)}
              {line !== null && `:${line + 1}`}
            </button>{' '}
            {message}{' '}
            {candidates && (
              <button class="link" onClick={() => send({ type: 'pickFields', file })}>
                Choose the fields…
              </button>
            )}
          </li>
        ))}
        {count > listed.length && <li class="aside">and {whole(count - listed.length)} more</li>}
      </ul>
    </details>
  );
}
