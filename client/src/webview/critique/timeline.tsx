import './timeline.css';
import type { VNode } from 'preact';
import { MARK_SYMBOLS, type MarkKind, stepMarks } from '../../../../server/src/protocol/marks';
import type { TraceReport } from '../../../../server/src/protocol/report';
import { callState, runText } from '../../../../server/src/protocol/run-text';

interface Props {
  readonly trace: TraceReport;
  readonly selected: number | null;
  readonly onSelect: (step: number) => void;
}

const FLAGGED: readonly MarkKind[] = ['error', 'warning', 'suspect'];

/** A run from left to right, in lanes. The step list holds the same for the keyboard and screen readers. */
export function Timeline({ trace, selected, onSelect }: Props): VNode {
  const opensTurn = new Set(trace.turns?.map(({ firstStep }) => firstStep));
  return (
    <>
      <div class="timeline" role="img" aria-label="The run's turns, steps and calls in order">
        <div class="lanes aside">
          <span>User</span>
          <span>Model</span>
          <span>Calls</span>
        </div>
        {stepMarks(trace).map(({ kind }, index) => {
          const call = trace.steps[index]?.call;
          const [isFlagged, state] = [FLAGGED.includes(kind), call && callState(call)];
          const classes = [
            'event',
            call ? 'of-tool' : 'of-model',
            isFlagged && `flagged ${kind}`,
            state && 'failed',
          ];
          return (
            <div
              key={index}
              class={index === selected ? 'moment selected' : 'moment'}
              title={[`Step ${index + 1}`, call?.name, state].filter(Boolean).join(' · ')}
              onClick={() => onSelect(index)}
            >
              {opensTurn.has(index) && <div class="event of-user" />}
              <div class={classes.filter(Boolean).join(' ')}>
                {isFlagged ? MARK_SYMBOLS[kind] : state && '!'}
              </div>
            </div>
          );
        })}
      </div>
      <p class="aside">{runText(trace)}</p>
    </>
  );
}
