import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { type Alignment, callDifference } from '../../../../server/src/protocol/alignment';
import type { TraceReport } from '../../../../server/src/protocol/report';
import { turnsByStep } from '../call';
import { Paged, Step } from './steps';

interface Props {
  readonly traces: Readonly<Record<'old' | 'new', TraceReport>>;
  readonly alignment: Alignment;
}

const RUNS = ['old', 'new'] as const;

/** Two runs of an agent with each call beside its match, from their first difference on. */
export function Aligned({ traces, alignment: { rows, firstDifference } }: Props): VNode {
  const [showsEarlier, setShowsEarlier] = useState(false);
  const start = firstDifference ?? rows.length;
  const turns = { old: turnsByStep(traces.old), new: turnsByStep(traces.new) };
  const rowAt = (index: number): VNode => {
    const row = rows[index];
    const difference = row && callDifference(row, traces.old, traces.new);
    return (
      <div class="sides">
        {difference && <p class="difference">{difference}</p>}
        {RUNS.map((run) => (
          <div key={run} role="group" aria-label={`The ${run} run`}>
            {turns[run].get(row?.[run] ?? -1)}
            <Step trace={traces[run]} index={row?.[run] ?? -1} />
          </div>
        ))}
      </div>
    );
  };
  return (
    <div>
      {start > 0 && (
        <details onToggle={({ currentTarget }) => setShowsEarlier(currentTarget.open)}>
          <summary>
            {firstDifference === null ? 'Both runs take the same steps' : 'Before the first difference'}
          </summary>
          {showsEarlier && (
            <Paged from={0} to={start}>
              {rowAt}
            </Paged>
          )}
        </details>
      )}
      <Paged from={start} to={rows.length}>
        {rowAt}
      </Paged>
    </div>
  );
}
