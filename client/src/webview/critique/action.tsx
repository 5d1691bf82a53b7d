import type { ComponentChildren, VNode } from 'preact';
import type { TraceAction } from '../../../../server/src/protocol/pages';
import { send } from '../host';

interface Props {
  readonly action: TraceAction;
  readonly step?: number;
  readonly look?: 'primary' | 'secondary' | 'link';
  readonly title?: string;
  readonly children: ComponentChildren;
}

/** A button that runs a command on the trace that is shown. */
export function Action({ action, step, look = 'secondary', title, children }: Props): VNode {
  const act = (event: Event): void => {
    keepFocusOnStep(event);
    send({ type: 'act', action, step: step ?? null });
  };
  return look === 'link' ? (
    <button class="link" title={title} onClick={act}>
      {children}
    </button>
  ) : (
    <vscode-button secondary={look === 'secondary'} title={title} onClick={act}>
      {children}
    </vscode-button>
  );
}

/** A button may not outlast its action, and the keyboard must not lose its place. */
export function keepFocusOnStep(event: Event): void {
  event.stopPropagation();
  if (event.currentTarget instanceof Element) event.currentTarget.closest<HTMLElement>('.step')?.focus();
}
