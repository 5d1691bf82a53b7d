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
  const first = firstDifference ?? rows.length;
  const [start, setStart] = useState(first);
  // Runs often part over a harmless look-up, long before one of them goes wrong.
  const fault = rows.findIndex((row) =>
    RUNS.some((run) => traces[run].steps[row[run] ?? -1]?.label === 'incorrect'),
  );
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
            {start === rows.length
              ? 'Both runs take the same steps'
              : `Before the first ${start === first ? 'difference' : 'error'}`}
          </summary>
          {showsEarlier && (
            <Paged from={0} to={start}>
              {rowAt}
            </Paged>
          )}
        </details>
      )}
      {fault > start && (
        <button class="link" onClick={() => setStart(fault)}>
          Skip to the first error
        </button>
      )}
      <Paged key={start} from={start} to={rows.length}>
        {rowAt}
      </Paged>
    </div>
  );
}
