import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import {
  intervalText,
  rateText,
  signed,
  type CreditLeaf,
  type CreditNode,
  type RunPlace,
} from '../../../../server/src/protocol/credit';
import { lastOf, type Stretch } from '../../../../server/src/protocol/credit-outline';
import { counted } from '../../../../server/src/protocol/figures';
import type { Outcome } from '../../../../server/src/protocol/report';
import { RichText } from '../rich-text';
import { send } from '../host';
import { valueTone } from './value-tone';

const OUTCOMES: Readonly<Record<Outcome, string>> = {
  correct: 'right',
  incorrect: 'wrong',
  'no-answer': 'no answer',
  'cut-off': 'cut off',
  unknown: 'not graded',
};
const MOST_LEAVES = 8;

interface Props {
  readonly stretch: Stretch;
  readonly isClear: boolean;
}

export function openStep(trace: RunPlace, step: number): void {
  send({ type: 'open', trace, step, takeFocus: true });
}

export function BranchRow({ stretch, isClear }: Props): VNode {
  const [isOpen, setOpen] = useState(false);
  const { key, first, rest, rails, isLast } = stretch;
  const { leaves, step } = lastOf(stretch);
  return (
    <li data-key={key} class={`branch valued${first.isFork ? ' fork' : ''}`} style={valueTone(first)}>
      {rails.map((goesOn, depth) => (
        <span key={depth} class={goesOn ? 'rail through' : 'rail'} />
      ))}
      <span class={isLast ? 'rail elbow' : 'rail elbow through'} />
      <div class="body">
        <p class="rate">
          <strong>{rateText(first)}</strong>
          {first.interval && <span class="aside">{intervalText(first.interval)}</span>}
          {first.advantage !== null && <span>advantage {signed(first.advantage)}</span>}
          {first.isFork && <strong class="badge">{isClear ? 'runs go wrong here' : 'possible fork'}</strong>}
        </p>
        {[first, ...(isOpen ? rest : [])].map((node) => (
          <StepLine key={node.step} node={node} />
        ))}
        <p class="ends">
          {rest.length > 0 && (
            <button class="link" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
              {isOpen ? 'Fewer steps' : counted(rest.length, 'more step')}
            </button>
          )}
          {leaves.slice(0, MOST_LEAVES).map((leaf, position) => (
            <Leaf key={position} leaf={leaf} step={step} />
          ))}
          {leaves.length > MOST_LEAVES && <span class="aside">and {leaves.length - MOST_LEAVES} more</span>}
        </p>
      </div>
    </li>
  );
}

function StepLine({ node: { trace, step, text } }: { readonly node: CreditNode }): VNode {
  return (
    <p class="step">
      <button class="link" title={`Open in ${trace.id}`} onClick={() => openStep(trace, step)}>
        Step {step + 1}
      </button>
      <RichText text={text} />
    </p>
  );
}

function Leaf({ leaf, step }: { readonly leaf: CreditLeaf; readonly step: number }): VNode {
  const { id, outcome, answer, advantage } = leaf;
  const advantages =
    advantage &&
    `${signed(advantage.within)} in its tree of ${advantage.withinCount}, ${signed(advantage.across)} among all ${advantage.acrossCount}`;
  return (
    <span class="leaf aside">
      <button class="link" onClick={() => openStep(leaf, step)}>
        {id}
      </button>{' '}
      {[answer === null ? OUTCOMES[outcome] : `${OUTCOMES[outcome]}: ${answer}`, advantages]
        .filter(Boolean)
        .join(' · ')}
    </span>
  );
}
