import type { VNode } from 'preact';
import { type FaultKind, headingOf } from '../../../../server/src/protocol/faults';
import { OUTCOME_NAMES } from '../../../../server/src/protocol/explorer';
import { markText, scoreMark } from '../../../../server/src/protocol/marks';
import type { Outcome, TraceReport } from '../../../../server/src/protocol/report';
import type { Sample } from '../../../../server/src/protocol/runs';
import { send } from '../host';
import { firstLine, withDelimiters } from '../pieces';
import { RichText } from '../rich-text';
import { toneStyle } from '../tone';

/** The browser lays out all of a cell's text, however little of it shows. */
const LONGEST_CELL = 100;
const KEPT_END = 10;

/** Text that may be cut off by its cell, and is whole under the pointer. */
export function Text({ text, isAside }: { readonly text: string | null; readonly isAside?: boolean }): VNode {
  return (
    <span class={isAside ? 'aside' : undefined} title={text ?? undefined}>
      <RichText text={firstLine(text ?? '', LONGEST_CELL)} />
    </span>
  );
}

export function Id({ id }: { readonly id: string }): VNode {
  const characters = Array.from(id);
  const cut = characters.length > 2 * KEPT_END ? -KEPT_END : characters.length;
  return (
    <span class="id" title={id} role="group" aria-label={id}>
      <span>{characters.slice(0, cut).slice(0, LONGEST_CELL).join('')}</span>
      {cut < 0 && <span>{characters.slice(cut).join('')}</span>}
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

export function ScoreMark({
  trace,
}: {
  readonly trace: Pick<TraceReport, 'score' | 'severity' | 'label'>;
}): VNode {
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
      <RichText text={firstLine(withDelimiters(answer), LONGEST_CELL)} />
    </span>
  );
}

export function openSample(trace: Sample, step = trace.firstError): void {
  send({ type: 'open', trace, step, takeFocus: true });
}

export function FaultTitle(kind: FaultKind): VNode {
  return (
    <>
      {headingOf(kind)} {kind.rule !== null && <span class="aside">· {kind.rule}</span>}
    </>
  );
}
