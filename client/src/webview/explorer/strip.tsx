import type { VNode } from 'preact';
import type { RowResult, StripCell } from '../../../../server/src/protocol/explorer';
import { greenness } from '../../../../server/src/protocol/marks';

const TONES = ['right', 'neutral', 'suspect', 'warning', 'error'] as const;
const HEIGHT = 16;
const TALLEST_SCORE = 12;
const CELL_WIDTH = 7;

/**
 * A bar's height is the score. A fault fills the row, so that it shows by more than its colour. One path for each
 * tone draws many times faster than an element for each step.
 */
export function Strip({ strip }: Pick<RowResult, 'strip'>): VNode {
  const lowest = lowestOf(strip);
  const paths = { right: '', neutral: '', suspect: '', warning: '', error: '' };
  for (const [index, cell] of strip.entries()) {
    const tone = toneOf(cell);
    const share = tone === 'suspect' ? 1 : (cell[1] ?? 0) / 100;
    const height = tone === 'error' || tone === 'warning' ? HEIGHT : Math.max(2, TALLEST_SCORE * share);
    paths[tone] += `M${index + 0.4} ${HEIGHT}v${-height}`;
  }
  return (
    <svg
      class="strip"
      width={strip.length * CELL_WIDTH}
      height={HEIGHT}
      viewBox={`0 0 ${strip.length} ${HEIGHT}`}
      preserveAspectRatio="none"
      role="img"
      aria-label={lowest === null ? 'no scores' : `lowest ${lowest}`}
    >
      {TONES.map((tone) => paths[tone] !== '' && <path key={tone} class={tone} d={paths[tone]} />)}
    </svg>
  );
}

export function lowestOf(strip: RowResult['strip']): number | null {
  const lowest = strip.reduce((least, [, points]) => Math.min(least, points ?? least), Infinity);
  return lowest === Infinity ? null : lowest;
}

function toneOf([kind, points]: StripCell): (typeof TONES)[number] {
  if (kind === 'error' || kind === 'warning' || kind === 'suspect') return kind;
  return kind === 'sound' && greenness({ points }) >= 0.5 ? 'right' : 'neutral';
}
