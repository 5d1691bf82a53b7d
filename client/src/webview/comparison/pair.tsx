import type { VNode } from 'preact';
import { useEffect } from 'preact/hooks';
import type { Pair } from '../../../../server/src/protocol/comparison';
import type { TraceReport } from '../../../../server/src/protocol/report';
import type { PairText } from '../../../../server/src/protocol/pages';
import { Problem, SummaryLine } from '../rich-text';
import { openSample, OutcomeWord, ScoreMark } from '../runs/cells';
import { send } from '../host';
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
            onClick={() => openSample(pair[run], Math.min(shared, trace.steps.length - 1))}
          >
            Open
          </button>
        </p>
        <p class="aside">
          <SummaryLine trace={trace} />
        </p>
      </div>
      {pair.problemDiffers && <Problem text={trace.problem} />}
      <Steps trace={trace} from={shared} to={trace.steps.length} />
      {pair.partsAt !== null && trace.steps.length <= shared && <p class="aside">It has no further step.</p>}
    </section>
  );
  return (
    <>
      <h2>
        {pair.id} <span class="aside">· {remarksOn(pair).join(' · ')}</span>
      </h2>
      {!pair.problemDiffers && <Problem text={pair.problem} />}
      {text && 'failure' in text && <p class="toned error">The pair cannot be shown. {text.failure}</p>}
      {traces && shared > 0 && (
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
    </>
  );
}

const BASES: Readonly<Record<Pair['basis'], { readonly good: string; readonly remarks: readonly string[] }>> =
  {
    outcome: { good: 'right', remarks: [] },
    errors: { good: 'with no proved error', remarks: ['no reference, so proved errors decide'] },
    critiques: { good: 'with no error', remarks: ["no reference, so proved errors and the judge's decide"] },
  };

function remarksOn({ partsAt, samples, basis, problemDiffers, old, id }: Pair): string[] {
  const shares = [samples.old, samples.new].map(({ good, count }) => `${good} of ${count}`).join(' → ');
  return [
    partsAt === null ? 'their steps are the same' : `they part at step ${partsAt + 1}`,
    ...(old.id === id ? [] : [`was ${old.id}`]),
    ...(samples.old.count + samples.new.count > 2 ? [`${shares} ${BASES[basis].good}`] : []),
    ...BASES[basis].remarks,
    ...(problemDiffers ? ["the problem's text differs"] : []),
  ];
}
