import './call.css';
import type { VNode } from 'preact';
import type { StepReport, TraceReport } from '../../../server/src/protocol/report';
import { LONGEST_SHOWN_RESULT } from '../../../server/src/protocol/run-text';
import { RichText, type Underline } from './rich-text';

interface Props {
  readonly step: StepReport;
  readonly underlines: readonly Underline[];
}

const LONGEST_PREVIEW = 200;

/** A call and its result, exactly as they are written: a tool's `$` or `**` is neither maths nor markup. */
export function Call({ step: { text, call }, underlines }: Props): VNode {
  const result = call?.result ?? null;
  return (
    <div class="call">
      <pre>
        <RichText text={text} underlines={underlines} isVerbatim />
      </pre>
      {result === null ? (
        <p class="aside">The log has no result.</p>
      ) : (
        <details class="result">
          <summary>
            {call?.failed ? <strong>Failed</strong> : 'Result'}{' '}
            <span>{result.slice(0, LONGEST_PREVIEW) || '(empty)'}</span>
          </summary>
          <pre>{result.slice(0, LONGEST_SHOWN_RESULT) || '(empty)'}</pre>
          {result.length > LONGEST_SHOWN_RESULT && <p class="aside">The trace's document has the rest.</p>}
        </details>
      )}
    </div>
  );
}

/** What the user said in an agent's run, by the first step that could see it. */
export function turnsByStep({ turns = [] }: TraceReport): Map<number, VNode[]> {
  const byStep = new Map<number, VNode[]>();
  for (const [index, { text, firstStep }] of turns.entries()) {
    const turn = (
      <div key={index} class="turn">
        <p class="aside">User{turns.length > 1 && ` · turn ${index + 1}`}</p>
        <RichText text={text} />
      </div>
    );
    byStep.set(firstStep, [...(byStep.get(firstStep) ?? []), turn]);
  }
  return byStep;
}
