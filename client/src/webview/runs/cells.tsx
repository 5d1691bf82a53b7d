import type { VNode } from 'preact';
import { OUTCOME_NAMES } from '../../../../server/src/protocol/explorer';
import { markText, scoreMark } from '../../../../server/src/protocol/marks';
import type { Outcome, TraceReport } from '../../../../server/src/protocol/report';
import type { Sample } from '../../../../server/src/protocol/runs';
import { send } from '../host';
import { toneStyle } from '../tone';

/** The browser lays out all of a cell's text, however little of it shows. */
const LONGEST_CELL = 100;

/** Text that may be cut off by its cell, and is whole under the pointer. */
export function Text({ text, isAside }: { readonly text: string | null; readonly isAside?: boolean }): VNode {
  return (
    <span class={isAside ? 'aside' : undefined} title={text ?? undefined}>
      {text && text.length > LONGEST_CELL ? `${text.slice(0, LONGEST_CELL)}…` : text}
    </span>
  );
}

const OUTCOME_TONES: Readonly<Record<Outcome, string>> = {
  correct: 'right',
  incorrect: 'error',
  'no-answer': 'warning',
  'cut-off': 'warning',
  unknown: 'neutral',
};

export function OutcomeWord({ outcome }: { readonly outcome: Outcome }): VNode {
  return <span class={`toned ${OUTCOME_TONES[outcome]}`}>{OUTCOME_NAMES[outcome]}</span>;
}

export function ScoreMark({ trace }: { readonly trace: Pick<TraceReport, 'score' | 'severity'> }): VNode {
  const mark = scoreMark(trace);
  return (
    <span class={`toned score ${mark.kind}`} style={toneStyle(mark)}>
      {markText(mark)}
    </span>
  );
}

/** A trace's answer, marked right or wrong where that is known. */
export function Answer({ trace: { answer, outcome } }: { readonly trace: Sample }): VNode {
  if (answer === null) return <OutcomeWord outcome={outcome} />;
  return (
    <span title={answer}>
      {outcome !== 'unknown' && (
        <span class={`toned ${OUTCOME_TONES[outcome]}`} role="img" aria-label={OUTCOME_NAMES[outcome]}>
          {outcome === 'correct' ? '✓ ' : '✗ '}
        </span>
      )}
      {answer}
    </span>
  );
}

export function openSample(trace: Sample, step = trace.firstError): void {
  send({ type: 'open', trace, step, takeFocus: true });
}
