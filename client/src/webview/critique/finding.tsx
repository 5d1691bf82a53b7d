import type { VNode } from 'preact';
import type { ShownTrace } from '../../../../server/src/protocol/pages';
import { adviceText } from '../../../../server/src/protocol/remarks';
import type { FindingReport } from '../../../../server/src/protocol/report';
import { RichText } from '../rich-text';
import { send } from '../host';

interface Props {
  readonly finding: FindingReport;
  readonly shown: ShownTrace;
}

export function FindingView({ finding, shown }: Props): VNode {
  const isSafe = finding.fixSafety === 'safe';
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
      {finding.fix && shown.isEditable && (
        <div class="actions">
          {isSafe && <vscode-button onClick={(event) => fix(event, false)}>{finding.fixTitle}</vscode-button>}
          <vscode-button secondary onClick={(event) => fix(event, true)}>
            {isSafe ? 'Preview' : 'Preview the unsafe fix'}
          </vscode-button>
        </div>
      )}
    </section>
  );
}
