import type { VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { PromptSuggestion } from '../../../../server/src/protocol/critique';
import { counted } from '../../../../server/src/protocol/figures';
import { usageText } from '../../../../server/src/protocol/judging';
import { RichText } from '../rich-text';
import { send } from '../host';
import { Action } from './action';

export function SuggestionView({ suggestion }: { readonly suggestion: PromptSuggestion }): VNode {
  const { changes, faults, traces, usage } = suggestion;
  const section = useRef<HTMLElement>(null);
  useLayoutEffect(() => section.current?.scrollIntoView({ block: 'nearest' }), [changes[0]?.instruction]);
  return (
    <section class="critique info suggestion" ref={section}>
      <h2 class="rule">
        Prompt changes to try{' '}
        <span class="aside">
          from {counted(faults, 'fault')} in {counted(traces, 'trace')} · {usageText(usage)}
        </span>
      </h2>
      {changes.map(({ instruction, replaces, reason }, key) => (
        <div key={key} class="change">
          <p>
            <RichText text={reason} />
          </p>
          {replaces !== null && <del class="proposal rich">{replaces}</del>}
          <p class="proposal rich">{instruction}</p>
          <button class="link" onClick={() => send({ type: 'copy', text: instruction })}>
            Copy
          </button>
        </div>
      ))}
      <div class="actions">
        <Action action="tryPrompt">Try a prompt…</Action>
        <vscode-button secondary onClick={() => send({ type: 'dismissSuggestion' })}>
          Dismiss
        </vscode-button>
      </div>
    </section>
  );
}
