import type { VNode } from 'preact';
import { useEffect, useMemo } from 'preact/hooks';
import { alignByCall } from '../../../../server/src/protocol/alignment';
import type { Pair } from '../../../../server/src/protocol/comparison';
import type { TraceReport } from '../../../../server/src/protocol/report';
import type { PairText } from '../../../../server/src/protocol/pages';
import { hasCalls } from '../../../../server/src/protocol/run-text';
import { Problem, SummaryLine } from '../rich-text';
import { openSample, OutcomeWord, ScoreMark } from '../runs/cells';
import { send } from '../host';
import { Aligned } from './aligned';
import { Steps } from './steps';

interface Props {
  readonly pair: Pair;
  /** Of the pair that was read last. */
  readonly text: PairText | null;
  readonly names: readonly string[];
}

export function keyOf(pair: Pair): string {
  return `${pair.old.digest} ${pair.new.digest}`;
}

/** Two traces side by side, from the first step where they part. */
export function PairView({ pair, text: latest, names }: Props): VNode {
  useEffect(() => send({ type: 'readPair', key: keyOf(pair), old: pair.old, new: pair.new }), [pair]);
  const text = latest?.key === keyOf(pair) ? latest : null;
  const traces = text && 'old' in text ? text : null;
  const shared = pair.partsAt ?? pair.new.stepCount;
  const alignment = useMemo(
    () =>
      traces && (hasCalls(traces.old) || hasCalls(traces.new) ? alignByCall(traces.old, traces.new) : null),
    [traces],
  );
  const partsAt = (run: 'old' | 'new'): number =>
    alignment?.rows.slice(alignment.firstDifference ?? 0).find((row) => row[run] !== null)?.[run] ??
    (alignment ? Infinity : shared);
  const side = (run: 'old' | 'new', trace: TraceReport): VNode => (
    <section aria-label={`The ${run} trace`}>
      <div class="side">
        <h3>
          <span class={`run-tag ${run}`}>{run === 'old' ? 'Old' : 'New'}</span>{' '}
          <span class="aside">{names[run === 'old' ? 0 : 1]}</span>
        </h3>
        <p>
          <OutcomeWord outcome={trace.outcome} /> <ScoreMark trace={trace} />{' '}
          <button
            class="link"
            aria-label={`Open the ${run} trace`}
            onClick={() => openSample(pair[run], Math.min(partsAt(run), trace.steps.length - 1))}
          >
            Open
          </button>
        </p>
        <p class="aside">
          <SummaryLine trace={trace} />
        </p>
      </div>
      {pair.problemDiffers && <Problem text={trace.problem} />}
      {alignment ? (
        trace.findings
          .filter(({ step }) => step === null)
          .map(({ severity, message }, key) => (
            <p key={key} class={`toned ${severity}`}>
              {message}
            </p>
          ))
      ) : (
        <>
          <Steps trace={trace} from={shared} to={trace.steps.length} />
          {pair.partsAt !== null && trace.steps.length <= shared && (
            <p class="aside">It has no further step.</p>
          )}
        </>
      )}
    </section>
  );
  return (
    <>
      <h2>
        {pair.taskId !== undefined && 'Task '}
        {pair.id} <span class="aside">· {remarksOn(pair, alignment !== null).join(' · ')}</span>
      </h2>
      {!pair.problemDiffers && <Problem text={pair.problem} />}
      {text && 'failure' in text && <p class="toned error">The pair cannot be shown. {text.failure}</p>}
      {traces && !alignment && shared > 0 && (
        <details class="shared">
          <summary>{shared === 1 ? 'Step 1 is' : `Steps 1 to ${shared} are`} the same in both</summary>
          <Steps trace={traces.new} from={0} to={shared} />
        </details>
      )}
      {traces && (
        <div class="sides">
          {side('old', traces.old)}
          {side('new', traces.new)}
        </div>
      )}
      {traces && alignment && <Aligned traces={traces} alignment={alignment} />}
    </>
  );
}

const BASES: Readonly<Record<Pair['basis'], { readonly good: string; readonly remarks: readonly string[] }>> =
  {
    outcome: { good: 'right', remarks: [] },
    errors: { good: 'with no proved error', remarks: ['no reference, so proved errors decide'] },
    critiques: { good: 'with no error', remarks: ["no reference, so proved errors and the judge's decide"] },
  };

function remarksOn(
  { partsAt, samples, basis, problemDiffers, old, id, taskId, rewards }: Pair,
  isAligned: boolean,
): string[] {
  const shares = [samples.old, samples.new].map(({ good, count }) => `${good} of ${count}`).join(' → ');
  return [
    isAligned
      ? 'aligned by call'
      : partsAt === null
        ? 'their steps are the same'
        : `they part at step ${partsAt + 1}`,
    ...(rewards ? [`reward ${Number(rewards.old.toFixed(2))} → ${Number(rewards.new.toFixed(2))}`] : []),
    ...(old.id === id || taskId !== undefined ? [] : [`was ${old.id}`]),
    ...(samples.old.count + samples.new.count > 2 ? [`${shares} ${BASES[basis].good}`] : []),
    ...BASES[basis].remarks,
    ...(problemDiffers ? ["the problem's text differs"] : []),
  ];
}
