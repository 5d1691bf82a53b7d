import './timeline.css';
import type { VNode } from 'preact';
import { MARK_SYMBOLS, type MarkKind, stepMarks } from '../../../../server/src/protocol/marks';
import type { CallReport, TraceReport } from '../../../../server/src/protocol/report';
import { callState, runText } from '../../../../server/src/protocol/run-text';

interface Props {
  readonly trace: TraceReport;
  readonly selected: number | null;
  readonly onSelect: (step: number) => void;
}

interface StepEvent {
  readonly index: number;
  readonly call: CallReport | null;
  readonly flag: MarkKind | null;
  readonly state: string | null;
}

const FLAGGED: readonly MarkKind[] = ['error', 'warning', 'suspect'];

/** In a longer run, each moment stands for several steps and shows the worst of them. */
const MOST_MOMENTS = 150;

/** A run from left to right, in lanes. The step list holds the same for the keyboard and screen readers. */
export function Timeline({ trace, selected, onSelect }: Props): VNode {
  const opensTurn = new Set(trace.turns?.map(({ firstStep }) => firstStep));
  const events = stepMarks(trace).map(({ kind }, index): StepEvent => {
    const call = trace.steps[index]?.call ?? null;
    return { index, call, flag: FLAGGED.includes(kind) ? kind : null, state: call && callState(call) };
  });
  const stride = Math.ceil(events.length / MOST_MOMENTS);
  const moments = Array.from({ length: Math.ceil(events.length / stride) }, (_, at) =>
    events.slice(at * stride, (at + 1) * stride).sort((a, b) => standing(a) - standing(b)),
  );
  return (
    <>
      <div class="timeline" role="img" aria-label="The run's turns, steps and calls in order">
        <div class="lanes aside">
          <span>User</span>
          <span>Model</span>
          <span>Calls</span>
        </div>
        {moments.map((moment, key) => {
          const { index = 0, call, state } = moment[0] ?? {};
          return (
            <div
              key={key}
              class={moment.some((each) => each.index === selected) ? 'moment selected' : 'moment'}
              title={[`Step ${index + 1}`, call?.name, state].filter(Boolean).join(' · ')}
              onClick={() => onSelect(index)}
            >
              {moment.some((each) => opensTurn.has(each.index)) && <div class="event of-user" />}
              {eventView(moment.find((each) => !each.call))}
              {eventView(moment.find((each) => each.call))}
            </div>
          );
        })}
      </div>
      <p class="aside">{runText(trace)}</p>
    </>
  );
}

function standing({ flag, state }: StepEvent): number {
  return flag ? FLAGGED.indexOf(flag) : FLAGGED.length + (state ? 0 : 1);
}

function eventView(event: StepEvent | undefined): VNode | null {
  if (!event) return null;
  const { call, flag, state } = event;
  const classes = ['event', call ? 'of-tool' : 'of-model', flag && `flagged ${flag}`, state && 'failed'];
  return <div class={classes.filter(Boolean).join(' ')}>{flag ? MARK_SYMBOLS[flag] : state && '!'}</div>;
}
