import type { VNode } from 'preact';
import type { TrustAction, TrustView } from '../../../../server/src/protocol/pages';
import type { CalibrationResult, Evaluation } from '../../../../server/src/protocol/trust';
import {
  basisText,
  calibrationText,
  confidenceRows,
  flagRows,
  leadText,
  leftOutTexts,
  measureRows,
  SEEN_LABELS,
} from '../../../../server/src/protocol/trust-text';
import { Figures } from '../figures';
import { FailureList, Header } from '../header';
import { send, startPage } from '../host';
import { ReliabilityDiagram } from './reliability-diagram';
import './trust.css';

startPage(TrustPage);

function TrustPage({ evaluation, isOfJudge, calibration, judge, ...page }: TrustView): VNode {
  const isWorking = page.work?.state === 'working';
  const isOfScorer = evaluation && !isOfJudge;
  const stated = evaluation?.statedConfidence;
  const button = (type: TrustAction['type'], text: string): VNode | false =>
    !isWorking && (
      <vscode-button secondary onClick={() => send({ type })}>
        {text}
      </vscode-button>
    );
  return (
    <>
      <Header
        {...page}
        title={evaluation ? `${evaluation.scorer} on ${page.title}` : page.title}
        reloadLabel={isOfScorer ? 'Measure Again' : 'Measure the Scorer'}
      >
        {judge && button('measureJudge', `Measure the Judge (${judge})`)}
        {isOfScorer && evaluation.traces > 0 && button('calibrate', 'Calibrate to These Labels')}
        {isOfScorer && evaluation.isCalibrated && button('removeCalibration', 'Remove Calibration')}
      </Header>
      {evaluation &&
        leftOutTexts(evaluation).map((text) => (
          <p key={text} class="notice warning" role="alert">
            {text}
          </p>
        ))}
      <FailureList
        failures={evaluation?.problems}
        isAll={evaluation?.traces === 0 && evaluation.leftOut.length === 0}
      />
      <main aria-busy={isWorking}>
        <div role="status">{calibration && <Calibration result={calibration} />}</div>
        {evaluation && evaluation.traces > 0 && <Steps evaluation={evaluation} />}
        {stated && (
          <section>
            <h2>Stated confidence</h2>
            <div class="beside">
              <Figures rows={confidenceRows(stated)} />
              <ReliabilityDiagram bins={stated.reliability} of="traces" />
            </div>
          </section>
        )}
      </main>
    </>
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
          <Figures
            heading={['', evaluation.scorer, 'blind']}
            rows={measureRows([evaluation, evaluation.blind])}
          />
          <Figures heading={['', 'error', 'only warning']} rows={flagRows(evaluation)} />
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
        <Figures
          heading={['On problems that the fit has not seen', 'before', 'after']}
          rows={measureRows([before, after])}
        />
      )}
    </div>
  );
}
