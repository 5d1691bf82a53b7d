import type { VNode } from 'preact';
import { type ChartProps, Frame, type Legend, type Scales } from './frame';

export interface Line extends Legend {
  /** One for each tick of the x axis. */
  readonly values: readonly number[];
  /** A line to read the others against, such as chance. It has no dots. */
  readonly isGuide?: boolean;
}

export function LineChart({ lines, ...chart }: ChartProps & { readonly lines: readonly Line[] }): VNode {
  const { x, y } = chart;
  const table = [
    [x.title ?? '', ...lines.map(({ name }) => name)],
    ...x.ticks.map((tick, at) => [x.format(tick), ...lines.map(({ values }) => y.format(values[at] ?? 0))]),
  ];
  const draw = (to: Scales): VNode[] =>
    lines.map(({ name, color, dashes, values, isGuide }) => {
      const points = x.ticks.map((tick, at) => [tick, values[at] ?? 0] as const);
      return (
        <g key={name} stroke={color} fill={color}>
          <polyline
            points={points.map(([tick, value]) => `${to.x(tick)},${to.y(value)}`).join(' ')}
            fill="none"
            stroke-width={isGuide ? 1.25 : 2}
            stroke-dasharray={dashes}
          />
          {points.map(([tick, value]) => (
            <circle key={tick} cx={to.x(tick)} cy={to.y(value)} r="2.5" opacity={isGuide ? 0 : 1}>
              <title>{`${name}, ${x.format(tick)}: ${y.format(value)}`}</title>
            </circle>
          ))}
        </g>
      );
    });
  return <Frame {...chart} legend={lines} draw={draw} table={table} />;
}
