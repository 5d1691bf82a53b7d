import wrapAnsi from 'wrap-ansi';
import { alignByCall, callDifference, type AlignedRow } from '../../../protocol/alignment';
import type { Pair } from '../../../protocol/comparison';
import { counted } from '../../../protocol/figures';
import type { TraceReport } from '../../../protocol/report';
import { colours } from '../terminal/output';
import { inert } from '../terminal/text';
import { partingText } from './comparison';
import { MARGIN, paintFor, stepMargin } from './pretty';
import { cell, padded, PAGE_WIDTH } from './table';

const COLUMN_WIDTH = Math.floor(PAGE_WIDTH / 2);
const TEXT_WIDTH = COLUMN_WIDTH - MARGIN.length;
const CONTINUED = colours.dim('│ '.padStart(MARGIN.length));

/** Two traces in two columns, from the first step in which they differ. Agents' runs are aligned by their calls. */
export function sideBySide(pair: Pair, before: TraceReport, after: TraceReport): string {
  const hasCalls = [before, after].some(({ steps }) => steps.some(({ call }) => call));
  const { parting, rows } = hasCalls ? byCall(before, after) : byPosition(pair, before, after);
  const both = (linesOf: (trace: TraceReport) => string[]): string[] =>
    columns(linesOf(before), linesOf(after));
  const paragraph = (text: string): string[] => lines(text, COLUMN_WIDTH - 2).map((line) => `  ${line}`);
  const problem = pair.problemDiffers
    ? both((trace) => paragraph(trace.problem ?? ''))
    : lines(pair.problem ?? '', PAGE_WIDTH);
  const placeOf = (trace: TraceReport): string =>
    `${trace === before ? 'old' : 'new'}  ${trace.file}:${trace.range.start.line + 1}`;
  return [
    `${colours.bold(`id ${inert(pair.id)}`)}  ${pair.change} · ${inert(parting)}`,
    ...problem.map(colours.dim),
    '',
    ...both((trace) => paragraph(placeOf(trace)).map(colours.bold)),
    ...both((trace) => paragraph(trace.summary).map(paintFor(trace.severity))),
    '',
    ...rows.flatMap((row) => both((trace) => stepLines(trace, (trace === before ? row.old : row.new) ?? -1))),
    '',
    '',
  ].join('\n');
}

interface Shown {
  readonly parting: string;
  readonly rows: readonly Pick<AlignedRow, 'old' | 'new'>[];
}

function byPosition(pair: Pair, before: TraceReport, after: TraceReport): Shown {
  const stepCount = Math.max(before.steps.length, after.steps.length);
  const from = pair.partsAt ?? stepCount;
  return {
    parting: partingText(pair) + (pair.partsAt ? `, after ${counted(from, 'shared step')}` : ''),
    rows: Array.from({ length: stepCount - from }, (_, offset) => ({
      old: from + offset,
      new: from + offset,
    })),
  };
}

function byCall(before: TraceReport, after: TraceReport): Shown {
  const { rows, firstDifference } = alignByCall(before, after);
  const first = rows[firstDifference ?? -1];
  if (!first) return { parting: 'their steps are the same', rows: [] };
  const parting =
    callDifference(first, before, after) ?? 'They make the same calls, and differ in what they say.';
  return { parting, rows: rows.slice(firstDifference ?? 0) };
}

function stepLines({ steps, findings }: TraceReport, index: number): string[] {
  const step = steps[index];
  if (!step) return [];
  const remarks = findings
    .filter((finding) => finding.step === index)
    .flatMap(({ severity, message }) => lines(`${severity}: ${message}`, TEXT_WIDTH).map(paintFor(severity)));
  const { result = null, failed } = step.call ?? {};
  const outcome =
    result === null ? [] : [colours.dim(cell(`${failed ? 'failed:' : '→'} ${result}`, TEXT_WIDTH))];
  return [...lines(step.text, TEXT_WIDTH), ...outcome, ...remarks].map(
    (line, at) => (at === 0 ? stepMargin(step, index) : CONTINUED) + line,
  );
}

function lines(text: string, width: number): string[] {
  return wrapAnsi(inert(text.replace(/\s+/g, ' ')), width, { hard: true }).split('\n');
}

function columns(left: readonly string[], right: readonly string[]): string[] {
  return Array.from({ length: Math.max(left.length, right.length) }, (_, row) =>
    (padded(left[row] ?? '', COLUMN_WIDTH) + (right[row] ?? '')).trimEnd(),
  );
}
