import type { VNode } from 'preact';
import { type Axis, Frame, type Legend, type Scales } from './frame';

export interface Bars extends Legend {
  /** One for each bin. The bins divide the x axis evenly. */
  readonly counts: readonly number[];
}

interface Props {
  readonly title: string;
  readonly x: Axis;
  /** Stacked, the first at the bottom. */
  readonly series: readonly Bars[];
  readonly height?: number;
}

/** A histogram. */
export function BarChart({ title, x, series, height }: Props): VNode {
  const bins = [...(series[0]?.counts.keys() ?? [])];
  const edge = (bin: number): number => x.min + ((x.max - x.min) * bin) / bins.length;
  const binName = (bin: number): string => `${x.format(edge(bin))} to ${x.format(edge(bin + 1))}`;
  const below = (bin: number, layers: number): number =>
    series.slice(0, layers).reduce((sum, { counts }) => sum + (counts[bin] ?? 0), 0);
  const y = countAxis(Math.max(...bins.map((bin) => below(bin, series.length))));
  const table = [
    [x.title ?? '', ...series.map(({ name }) => name)],
    ...bins.map((bin) => [binName(bin), ...series.map(({ counts }) => String(counts[bin]))]),
  ];
  const draw = (to: Scales): VNode[] =>
    series.flatMap(({ name, color, counts }, layer) =>
      bins.map((bin) => (
        <rect
          key={`${name} ${bin}`}
          class="bin"
          x={to.x(edge(bin))}
          width={to.x(edge(bin + 1)) - to.x(edge(bin))}
          y={to.y(below(bin, layer + 1))}
          height={to.y(0) - to.y(counts[bin] ?? 0)}
          fill={color}
        >
          <title>{`${name}, ${binName(bin)}: ${counts[bin] ?? 0}`}</title>
        </rect>
      )),
    );
  return <Frame title={title} x={x} y={y} height={height} legend={series} draw={draw} table={table} />;
}

const COMPACT = new Intl.NumberFormat('en', { notation: 'compact' });
const MOST_STRIDES = 3;

function countAxis(largest: number): Axis {
  const power = 10 ** Math.max(0, Math.floor(Math.log10(largest / MOST_STRIDES)));
  const stride = power * ([1, 2, 5].find((each) => each * power * MOST_STRIDES >= largest) ?? 10);
  const strides = Math.max(1, Math.ceil(largest / stride));
  const ticks = Array.from({ length: strides + 1 }, (_, index) => index * stride);
  return { min: 0, max: strides * stride, ticks, format: (count) => COMPACT.format(count) };
}
