import type { VNode } from 'preact';
import { rateText } from '../../../../server/src/protocol/credit';
import { lastOf, stepsText, type Stretch } from '../../../../server/src/protocol/credit-outline';
import { valueTone } from './value-tone';

interface Props {
  readonly stretches: readonly Stretch[];
  readonly onPick: (stretch: Stretch) => void;
}

const HEIGHT = { aRun: 22, most: 240 };
const LOWEST_LABELLED = 15;

/** Steps run from left to right, and a branch is as tall as its runs are many. The list below says the same in words. */
export function TreeMap({ stretches, onPick }: Props): VNode {
  const steps = stretches.reduce((most, stretch) => Math.max(most, lastOf(stretch).step + 1), 0);
  const runs = stretches.reduce((sum, { parent, first }) => sum + (parent ? 0 : first.runs), 0);
  const runHeight = Math.min(HEIGHT.aRun, HEIGHT.most / runs);
  const nextTop = new Map<Stretch | null, number>();
  const boxes = stretches.map((stretch) => {
    const { first, rest, parent, key } = stretch;
    const top = nextTop.get(parent) ?? 0;
    const height = first.runs * runHeight;
    nextTop.set(parent, top + height).set(stretch, top);
    const [left, width] = [first.step, rest.length + 1].map((count) => `${(100 * count) / steps}%`);
    return (
      <div
        key={key}
        class={`box valued${first.isFork ? ' fork' : ''}`}
        style={{ ...valueTone(first), left, width, top: `${top}px`, height: `${height}px` }}
        title={`${stepsText(stretch)}: ${rateText(first)}`}
        onClick={() => onPick(stretch)}
      >
        {height >= LOWEST_LABELLED && (first.count === 0 ? '?' : `${first.right}/${first.count}`)}
      </div>
    );
  });
  return (
    <figure aria-hidden="true">
      <div class="map" style={{ height: `${runs * runHeight}px` }}>
        {boxes}
      </div>
      <figcaption class="aside">
        <span>step 1</span>
        <span>height: runs · green: they end right · purple: they do not</span>
        <span>step {steps}</span>
      </figcaption>
    </figure>
  );
}
