import type { VNode } from 'preact';
import type { Pair } from '../../../../server/src/protocol/comparison';
import type { TraceReport } from '../../../../server/src/protocol/report';
import type { PairText } from '../../../../server/src/protocol/run-pages';
import { RichText } from '../rich-text';
import { OutcomeWord, ScoreMark } from '../runs/cells';
import { send } from './host';
import { Steps } from './steps';

interface Props {
  readonly pair: Pair;
  /** Null while it is being read. */
  readonly text: PairText | null;
  readonly names: readonly string[];
}

/** Two traces side by side, from the first step where they part. */
export function PairView({ pair, text, names }: Props): VNode {
  const traces = text && 'old' in text ? text : null;
  const shared = pair.partsAt ?? pair.new.stepCount;
  const side = (run: 'old' | 'new', trace: TraceReport): VNode => (
    <section aria-label={`The ${run} trace`}>
      <div class="side">
        <h3>
          {run === 'old' ? 'Old' : 'New'} <span class="aside">{names[run === 'old' ? 0 : 1]}</span>
        </h3>
        <p>
          <OutcomeWord outcome={trace.outcome} /> <ScoreMark trace={trace} />{' '}
          <button
            class="link"
            aria-label={`Open the ${run} trace`}
            onClick={() =>
              send({
                type: 'open',
                trace: pair[run],
                step: Math.min(shared, trace.steps.length - 1),
                takeFocus: true,
              })
            }
          >
            Open
          </button>
        </p>
        <p class="aside">{trace.summary}</p>
      </div>
      {pair.problemDiffers && <Problem text={trace.problem} />}
      <Steps trace={trace} from={shared} to={trace.steps.length} />
      {pair.partsAt !== null && trace.steps.length <= shared && <p class="aside">It has no further step.</p>}
    </section>
  );
  return (
    <section class="detail" aria-label="The pair" tabIndex={0}>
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
    </section>
  );
}

function Problem({ text }: { readonly text: string | null }): VNode | null {
  if (text === null) return null;
  return (
    <p class="problem">
      <RichText text={text} />
    </p>
  );
}

function remarksOn({ partsAt, samples, basis, problemDiffers, old, id }: Pair): string[] {
  const shares = [samples.old, samples.new].map(({ good, count }) => `${good} of ${count}`).join(' → ');
  return [
    partsAt === null ? 'their steps are the same' : `they part at step ${partsAt + 1}`,
    ...(old.id === id ? [] : [`was ${old.id}`]),
    ...(samples.old.count + samples.new.count > 2
      ? [`${shares} ${basis === 'outcome' ? 'right' : 'with no proved error'}`]
      : []),
    ...(basis === 'errors' ? ['no reference, so proved errors decide'] : []),
    ...(problemDiffers ? ["the problem's text differs"] : []),
  ];
}
