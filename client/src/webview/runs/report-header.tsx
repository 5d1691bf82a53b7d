import type { ComponentChildren, VNode } from 'preact';
import { counted } from '../../../../server/src/protocol/figures';
import type { Failure } from '../../../../server/src/protocol/report';
import type { FromRunPage, Work } from '../../../../server/src/protocol/run-pages';
import { Notice, Problems, ProgressLine } from './notices';
import { lastName } from './words';

interface Props {
  readonly title: string;
  /** One line on the result. */
  readonly facts: string | null;
  readonly work: Work;
  readonly problems: readonly Failure[];
  readonly isEmpty: boolean;
  readonly send: (message: FromRunPage) => void;
  /** The page's own controls. */
  readonly children: ComponentChildren;
}

/** The top of a comparison or a ranking, in each state of its work. */
export function ReportHeader({ title, facts, work, problems, isEmpty, send, children }: Props): VNode {
  const isWorking = work.state === 'working';
  return (
    <>
      <header>
        <div>
          <h1>{title}</h1>
          <p class="aside">
            {isWorking &&
              (work.calls > 0
                ? `The judge has given ${counted(work.calls, 'reply', 'replies')}…`
                : `Checked ${counted(work.checked, 'trace')}…`)}
            <span role="status">{work.state === 'cancelled' ? 'Cancelled.' : facts}</span>
          </p>
        </div>
        <div class="toolbar">
          {children}
          <vscode-button
            secondary={isWorking || work.state === 'done'}
            onClick={() => send({ type: isWorking ? 'cancel' : 'again' })}
          >
            {isWorking ? 'Cancel' : 'Reload'}
          </vscode-button>
        </div>
        {isWorking && <ProgressLine share={null} />}
      </header>
      {work.state === 'failed' && <Notice tone="error">{work.reason}</Notice>}
      {work.state === 'stale' && (
        <Notice tone="info">
          A file or a setting has changed since this was worked out. Reload to catch up.
        </Notice>
      )}
      <Problems problems={problems} isAll={isEmpty} nameOf={lastName} send={send} />
    </>
  );
}
