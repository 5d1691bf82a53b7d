import './charts.css';
import type { ComponentChildren, VNode } from 'preact';
import { useRef, useState } from 'preact/hooks';
import { Figures } from '../figures';
import { useSize } from '../use-size';

export interface Axis {
  readonly title?: string;
  readonly min: number;
  readonly max: number;
  readonly ticks: readonly number[];
  readonly format: (value: number) => string;
  readonly isLogarithmic?: boolean;
}

export interface Scales {
  readonly x: (value: number) => number;
  readonly y: (value: number) => number;
}

export interface Legend {
  readonly name: string;
  /** A CSS colour, such as `var(--vscode-charts-blue)`. */
  readonly color: string;
  /** An SVG dash pattern, so that colour is not all that tells two lines apart. */
  readonly dashes?: string;
}

export interface ChartProps {
  readonly title: string;
  readonly x: Axis;
  readonly y: Axis;
  /** Of the drawing, in pixels. The width is the parent's. */
  readonly height?: number;
}

interface Props extends ChartProps {
  readonly legend: readonly Legend[];
  readonly draw: (scales: Scales) => ComponentChildren;
  /** The same figures as rows, the first of which is the heading. */
  readonly table: readonly (readonly string[])[];
}

const MARGIN = { top: 8, right: 16, left: 44, bottom: 20 };
const AXIS_TITLE_HEIGHT = 16;

/** Axes, a legend, and the figures as a table for those who cannot see the picture or want the numbers. */
export function Frame({ title, x, y, height = 200, legend, draw, table }: Props): VNode {
  const figure = useRef<HTMLElement>(null);
  const { width } = useSize(figure);
  const [isTable, setIsTable] = useState(false);

  const bottom = height - MARGIN.bottom - (x.title ? AXIS_TITLE_HEIGHT : 0);
  const left = MARGIN.left + (y.title ? AXIS_TITLE_HEIGHT : 0);
  const right = Math.max(left, width - MARGIN.right);
  const scales = { x: scale(x, left, right), y: scale(y, bottom, MARGIN.top) };
  return (
    <figure class="plot" ref={figure}>
      <figcaption>
        <span>{title}</span>
        <button
          class="link"
          aria-label={`${title}: show as a ${isTable ? 'chart' : 'table'}`}
          onClick={() => setIsTable(!isTable)}
        >
          {isTable ? 'Chart' : 'Table'}
        </button>
      </figcaption>
      {isTable ? (
        <Figures heading={table[0]} rows={table.slice(1)} />
      ) : (
        <svg width="100%" height={height} role="img" aria-label={title}>
          {y.ticks.map((tick) => (
            <g key={tick} transform={`translate(0 ${scales.y(tick)})`}>
              <line class="grid" x1={left} x2={right} />
              <text x={left - 6} dy="0.32em" text-anchor="end">
                {y.format(tick)}
              </text>
            </g>
          ))}
          {x.ticks.map((tick) => (
            <text key={tick} x={scales.x(tick)} y={bottom + 14} text-anchor="middle">
              {x.format(tick)}
            </text>
          ))}
          <text x={(left + right) / 2} y={height - 4} text-anchor="middle">
            {x.title}
          </text>
          <text transform={`translate(12 ${bottom / 2}) rotate(-90)`} text-anchor="middle">
            {y.title}
          </text>
          {width > 0 && draw(scales)}
        </svg>
      )}
      {legend.length > 1 && !isTable && (
        <ul class="legend">
          {legend.map(({ name, color, dashes }) => (
            <li key={name}>
              <svg width="20" height="8" aria-hidden="true">
                <line x2="20" y1="4" y2="4" stroke={color} stroke-width="3" stroke-dasharray={dashes} />
              </svg>
              {name}
            </li>
          ))}
        </ul>
      )}
    </figure>
  );
}

function scale({ min, max, isLogarithmic }: Axis, from: number, to: number): (value: number) => number {
  const warp = isLogarithmic ? Math.log : Number;
  return (value) =>
    from + (to - from) * (max > min ? (warp(value) - warp(min)) / (warp(max) - warp(min)) : 0.5);
}
