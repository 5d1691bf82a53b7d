import type { VNode } from 'preact';
import type { ShownTrace } from '../../../../server/src/protocol/pages';
import { adviceText } from '../../../../server/src/protocol/remarks';
import type { FindingReport } from '../../../../server/src/protocol/report';
import { RichText } from '../rich-text';
import { send } from '../host';
import { keepFocusOnStep } from './action';

interface Props {
  readonly finding: FindingReport;
  readonly shown: ShownTrace;
}

export function FindingView({ finding, shown }: Props): VNode {
  const isSafe = finding.fixSafety === 'safe';
  const canFix = finding.fix !== null && shown.isEditable;
  const fix = (event: Event, preview: boolean): void => {
    event.stopPropagation();
    send({ type: 'fix', finding: shown.trace.findings.indexOf(finding), version: shown.version, preview });
  };
  return (
    <section class={`finding ${finding.severity}`}>
      <p class="rule">
        {finding.severity} <span class="aside">{finding.rule}</span>
      </p>
      <p class="message">
        <RichText text={finding.message} />
      </p>
      <p>
        <RichText text={adviceText(finding)} />
      </p>
      <div class="actions">
        {canFix && isSafe && (
          <vscode-button onClick={(event) => fix(event, false)}>{finding.fixTitle}</vscode-button>
        )}
        {canFix && (
          <vscode-button secondary onClick={(event) => fix(event, true)}>
            {isSafe ? 'Preview' : 'Preview the unsafe fix'}
          </vscode-button>
        )}
        <DismissalLink type="dismiss" finding={finding} />
      </div>
    </section>
  );
}

export function DismissedView({ finding }: Pick<Props, 'finding'>): VNode {
  return (
    <p class="finding dismissed neutral aside">
      Dismissed: <RichText text={finding.message} /> <DismissalLink type="restore" finding={finding} />
    </p>
  );
}

function DismissalLink({
  type,
  finding,
}: Pick<Props, 'finding'> & { readonly type: 'dismiss' | 'restore' }): VNode {
  const act = (event: Event): void => {
    keepFocusOnStep(event);
    send({ type, fingerprint: finding.fingerprint });
  };
  return (
    <button class="link" onClick={act}>
      {type === 'dismiss' ? 'Dismiss finding' : 'Restore'}
    </button>
  );
}
