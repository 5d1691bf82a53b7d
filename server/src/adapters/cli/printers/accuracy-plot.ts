import { percent } from '../../../protocol/figures';
import { CURVES, type CurveName, type RankAccuracy } from '../../../protocol/ranking';
import { colours } from '../terminal/output';
import { table } from './table';

/** Where two marks fall on one spot, they stand side by side. */
const MARKS: Readonly<Record<CurveName, string>> = {
  oracle: 'O',
  'weighted-vote': 'W',
  vote: 'V',
  calibrated: 'B',
  product: 'P',
  min: 'M',
  last: 'L',
  confidence: 'C',
  rlcr: 'R',
  chance: '·',
};

const MOST_ROWS = 15;
/** In points of accuracy from one row to the next. */
const STRIDES = [0.5, 1, 2, 2.5, 5, 10];
const AXIS_WIDTH = 6;

/** Accuracy against N, as a plot and as the table behind it. */
export function accuracyLines(accuracy: RankAccuracy): string[] {
  const { sizes, curves } = accuracy;
  const head = ['N', ...sizes.map(String), `95% interval at ${sizes.at(-1)}`].map(colours.bold);
  const rows = curves.map(({ name, points }) => [
    `${MARKS[name]} ${CURVES[name]}`,
    ...points.map(({ value }) => percent(value)),
    ...points.slice(-1).map(({ low, high }) => `${percent(low)} to ${percent(high)}`),
  ]);
  return [
    colours.bold('Accuracy against N'),
    ...plot(accuracy),
    '',
    ...table([head, ...rows], `l${'r'.repeat(sizes.length + 1)}`),
  ];
}

function plot({ sizes, curves }: RankAccuracy): string[] {
  const values = curves.flatMap(({ points }) => points.map(({ value }) => 100 * value));
  const [least, most] = [Math.min(...values), Math.max(...values)];
  const stride = STRIDES.find((each) => (most - least) / each < MOST_ROWS) ?? 10;
  const levelOf = (value: number): number => Math.round(value / stride);
  const columnWidth = curves.length + 1;
  const rows = Array.from({ length: levelOf(most) - levelOf(least) + 1 }, (_, row) => {
    const level = levelOf(most) - row;
    const spots = sizes.map((_size, column) =>
      curves
        .flatMap(({ name, points }) =>
          levelOf(100 * (points[column]?.value ?? 0)) === level ? MARKS[name] : [],
        )
        .join(''),
    );
    const label = `${(level * stride).toFixed(Number.isInteger(stride) ? 0 : 1)}%`.padStart(AXIS_WIDTH);
    return `${colours.dim(`${label} ┤`)} ${spots.map((marks) => marks.padEnd(columnWidth)).join('')}`.trimEnd();
  });
  const indent = ' '.repeat(AXIS_WIDTH + 1);
  return [
    ...rows,
    colours.dim(`${indent}└─${sizes.map(() => '┬'.padEnd(columnWidth, '─')).join('')}`),
    colours.dim(`${indent}  ${sizes.map((size) => String(size).padEnd(columnWidth)).join('')}N`),
  ];
}
