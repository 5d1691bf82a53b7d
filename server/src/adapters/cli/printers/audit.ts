import { LARGE_MOVE, type Audit, type ChangeEffect } from '../../../protocol/audit';
import { signed } from '../../../protocol/credit';
import { counted } from '../../../protocol/figures';
import { colours } from '../terminal/output';
import { inert } from '../terminal/text';

const COLUMNS = ['traces', 'shift', '95% interval', 'rose', 'fell', 'if wrong', 'with checks'];
const WIDTHS = [7, 8, 17, 6, 6, 10, 13];
const NAME_WIDTH = 20;
const HEADINGS = { kept: 'Meaning kept', broken: 'Meaning broken' } as const;
const LEGEND = [
  `The shift is the mean change in the trace's score, in points out of 100. "Rose" and "fell" count`,
  `moves of over ${100 * LARGE_MOVE} points. Traces that are wrong already are not broken again.`,
];

export function auditTable({ scorer, traces, available, changes }: Audit): string {
  const sections = Object.entries(HEADINGS).flatMap(([meaning, heading]) => [
    colours.bold(row(heading, COLUMNS)),
    ...changes.filter((change) => change.meaning === meaning).map(effectRow),
    '',
  ]);
  return [
    `${inert(scorer)} on ${traces.toLocaleString('en')} of ${counted(available, 'trace')}`,
    '',
    ...sections,
    ...LEGEND.map(colours.dim),
    '',
  ].join('\n');
}

function effectRow({ change, scorer, wrongTraces, withChecks, verdict }: ChangeEffect): string {
  const { count, mean, interval, rose, fell } = scorer;
  const cells = [
    String(count),
    points(mean),
    interval ? `${points(interval.low)} to ${points(interval.high)}` : '–',
    ...[rose, fell].map((share) => (share === null ? '–' : `${Math.round(100 * share)}%`)),
    points(wrongTraces.mean),
    points(withChecks.mean),
  ];
  const isWeak = !['steady', 'noticed', 'too-few'].includes(verdict);
  return `${row(`  ${change}`, cells)}  ${isWeak ? colours.yellow(verdict) : verdict}`;
}

function points(shift: number | null): string {
  return shift === null ? '–' : signed(100 * shift, 1);
}

function row(name: string, cells: readonly string[]): string {
  return name.padEnd(NAME_WIDTH) + cells.map((cell, column) => cell.padStart(WIDTHS[column] ?? 0)).join('');
}
