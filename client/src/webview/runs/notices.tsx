import type { ComponentChildren, VNode } from 'preact';
import { counted } from '../../../../server/src/protocol/figures';
import type { Failure } from '../../../../server/src/protocol/report';
import type { FromRunPage } from '../../../../server/src/protocol/run-pages';
import { whole } from './words';

export function Notice({
  tone,
  children,
}: {
  readonly tone: string;
  readonly children: ComponentChildren;
}): VNode {
  return (
    <div class={`notice ${tone}`} role={tone === 'error' ? 'alert' : 'status'}>
      {children}
    </div>
  );
}

/** A line along the header's lower edge. Without a share, it only shows that work goes on. */
export function ProgressLine({ share }: { readonly share: number | null }): VNode {
  return (
    <div
      class="progress"
      role="progressbar"
      aria-label="Progress"
      aria-valuenow={share === null ? undefined : Math.floor(100 * share)}
    >
      <div class={share === null ? 'endless' : undefined} style={{ width: `${100 * (share ?? 0.05)}%` }} />
    </div>
  );
}

interface ProblemsProps {
  readonly problems: readonly Failure[];
  readonly count?: number;
  /** There is nothing else to look at. */
  readonly isAll: boolean;
  readonly nameOf: (file: string) => string;
  readonly send: (message: FromRunPage) => void;
}

const MOST_LISTED = 200;

/** What could not be read or done, each with a way to get to it. */
export function Problems({
  problems,
  count = problems.length,
  isAll,
  nameOf,
  send,
}: ProblemsProps): VNode | null {
  const listed = problems.slice(0, MOST_LISTED);
  if (count === 0) return null;
  return (
    <details class="notice warning" open={isAll || count === 1}>
      <summary>{counted(count, 'problem')} in reading or checking</summary>
      <ul>
        {listed.map(({ file, line, message, candidates }, index) => (
          <li key={index}>
            <button class="link" onClick={() => send({ type: 'showSource', file, line })}>
              {nameOf(file)}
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
