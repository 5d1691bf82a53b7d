import type { VNode } from 'preact';
import { type ChartProps, Frame, type Legend, type Scales } from './frame';

export interface Point {
  readonly x: number;
  readonly y: number;
  /** An interval, drawn as a whisker. */
  readonly low?: number;
  readonly high?: number;
}

export interface Line extends Legend {
  readonly points: readonly Point[];
  /** A line to read the others against, such as chance. It has no dots. */
  readonly isGuide?: boolean;
}

export function LineChart({ lines, ...chart }: ChartProps & { readonly lines: readonly Line[] }): VNode {
  const { x, y } = chart;
  const valueText = ({ y: value, low, high }: Point): string =>
    y.format(value) +
    (low === undefined || high === undefined ? '' : ` (${y.format(low)} to ${y.format(high)})`);
  const places = [...new Set(lines.flatMap(({ points }) => points.map((point) => point.x)))].sort(
    (a, b) => a - b,
  );
  const table = [
    [x.title ?? '', ...lines.map(({ name }) => name)],
    ...places.map((place) => [
      x.format(place),
      ...lines.map(({ points }) =>
        points
          .filter((point) => point.x === place)
          .map(valueText)
          .join(),
      ),
    ]),
  ];
  const draw = (to: Scales): VNode[] =>
    lines.map(({ name, color, dashes, points, isGuide }) => (
      <g key={name} stroke={color} fill={color}>
        <polyline
          points={points.map((point) => `${to.x(point.x)},${to.y(point.y)}`).join(' ')}
          fill="none"
          stroke-width={isGuide ? 1.25 : 2}
          stroke-dasharray={dashes}
        />
        {points.map((point, key) => (
          <g
            key={key}
            transform={`translate(${to.x(point.x)} 0)`}
            opacity={isGuide && points.length > 1 ? 0 : 1}
          >
            <title>{`${name}, ${x.format(point.x)}: ${valueText(point)}`}</title>
            <line y1={to.y(point.low ?? point.y)} y2={to.y(point.high ?? point.y)} opacity="0.6" />
            <circle cy={to.y(point.y)} r="2.5" />
          </g>
        ))}
      </g>
    ));
  return <Frame {...chart} legend={lines} draw={draw} table={table} />;
}
