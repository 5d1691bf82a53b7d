import type { VNode } from 'preact';
import type {
  CalibrationResult,
  Evaluation,
  TrustAction,
  TrustView,
} from '../../../../server/src/protocol/trust';
import {
  basisText,
  calibrationText,
  confidenceRows,
  flagRows,
  leadText,
  measureRows,
  SEEN_LABELS,
  type Row,
} from '../../../../server/src/protocol/trust-text';
import { ReliabilityDiagram } from './reliability-diagram';

interface Props {
  readonly view: TrustView;
  readonly act: (action: TrustAction) => void;
}

const MOST_PROBLEMS = 5;

export function Page({ view, act }: Props): VNode {
  const { subject, busy, failure, evaluation, calibration } = view;
  const problems = evaluation?.problems ?? [];
  const stated = evaluation?.statedConfidence;
  return (
    <>
      <header>
        <h1>{evaluation ? `${evaluation.scorer} on ${subject}` : subject}</h1>
        <Actions view={view} act={act} />
      </header>
      <main aria-busy={busy !== null}>
        <div role="status">
          {failure !== null && <p class="notice error">{failure}</p>}
          {problems.slice(0, MOST_PROBLEMS).map(({ file, line, message }, key) => (
            <p class="notice warning" key={key}>
              {message} <span class="aside">{line === null ? file : `${file}:${line + 1}`}</span>
            </p>
          ))}
          {problems.length > MOST_PROBLEMS && (
            <p class="notice warning">{problems.length - MOST_PROBLEMS} more.</p>
          )}
          {calibration && <Calibration result={calibration} />}
        </div>
        {evaluation && evaluation.traces > 0 && <Steps evaluation={evaluation} />}
        {stated && (
          <section>
            <h2>Stated confidence</h2>
            <div class="beside">
              <Table rows={confidenceRows(stated)} />
              <ReliabilityDiagram bins={stated.reliability} of="traces" />
            </div>
          </section>
        )}
      </main>
    </>
  );
}

function Actions({ view: { busy, evaluation, judge }, act }: Props): VNode {
  const button = (action: TrustAction, text: string): VNode => (
    <vscode-button key={action} secondary onClick={() => act(action)}>
      {text}
    </vscode-button>
  );
  if (busy !== null) {
    return (
      <div class="actions">
        {button('cancel', 'Cancel')}
        <span role="status">{busy}</span>
      </div>
    );
  }
  const isScorer = evaluation !== null && !judge?.isShown;
  return (
    <div class="actions">
      {button('measureScorer', isScorer ? 'Measure Again' : 'Measure the Scorer')}
      {judge && button('measureJudge', `Measure the Judge (${judge.name})`)}
      {isScorer && evaluation.traces > 0 && button('calibrate', 'Calibrate to These Labels')}
      {isScorer && evaluation.isCalibrated && button('removeCalibration', 'Remove Calibration')}
    </div>
  );
}

function Steps({ evaluation }: { readonly evaluation: Evaluation }): VNode {
  return (
    <section>
      <h2>{leadText(evaluation)}</h2>
      <p class="aside">
        {basisText(evaluation)} The blind baseline sees only the positions and lengths of steps.{' '}
        {evaluation.isCalibrated && SEEN_LABELS}
      </p>
      <div class="beside">
        <div>
          <Table
            heading={['', evaluation.scorer, 'blind']}
            rows={measureRows([evaluation, evaluation.blind])}
          />
          <Table heading={['', 'error', 'only warning']} rows={flagRows(evaluation)} />
        </div>
        <ReliabilityDiagram bins={evaluation.reliability} of="steps" />
      </div>
    </section>
  );
}

function Calibration({ result }: { readonly result: CalibrationResult }): VNode {
  const { before, after, refusal } = result;
  return (
    <div class={`notice ${refusal === null ? 'info' : 'warning'}`}>
      <p>{calibrationText(result)}</p>
      {after && (
        <Table
          heading={['On problems that the fit has not seen', 'before', 'after']}
          rows={measureRows([before, after])}
        />
      )}
    </div>
  );
}

function Table({ heading, rows }: { readonly heading?: Row; readonly rows: readonly Row[] }): VNode {
  return (
    <table class="figures">
      <thead>
        <tr>
          {heading?.map((cell, key) => (
            <th key={key}>{cell}</th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map(([name, ...figures]) => (
          <tr key={name}>
            <th scope="row">{name}</th>
            {figures.map((figure, key) => (
              <td key={key}>{figure}</td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
