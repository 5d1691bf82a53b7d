import { groupBy } from '../../../core/text/group-by';
import { textAt } from '../../../core/text/span';
import { gateText } from '../../../protocol/gates';
import { MARK_SYMBOLS, stepMark, stepsToLookAt, traceMark, type MarkKind } from '../../../protocol/marks';
import { fixHeading, fixText, sourceHeading, UNSEEN } from '../../../protocol/remarks';
import type { FindingReport, Severity, StepReport, TraceReport } from '../../../protocol/report';
import { codeFrame } from './code-frame';
import { colours } from '../terminal/output';
import { clipEnd, inert, wrap } from '../terminal/text';
import type { Printer } from './printer';

export interface PrettyOptions {
  /** Also show the steps that have no finding. */
  readonly everyStep: boolean;
  /** More lines for beneath a step. A step that has some is shown. */
  readonly remarksOn?: (step: number) => string[];
}

/** The mark, the score and the step's number. */
export const MARGIN = ' '.repeat(15);

export const WIDTH = Math.max(60, process.stdout.isTTY ? process.stdout.columns : 110) - MARGIN.length;

const PAINT: Partial<Record<Severity | MarkKind, (text: string) => string>> = {
  sound: colours.green,
  uncertain: colours.dim,
  error: colours.red,
  warning: colours.yellow,
  suspect: colours.yellow,
  info: colours.cyan,
};

export function prettyPrinter(options: PrettyOptions): Printer {
  return { trace: (trace) => traceLines(trace, options).map((line) => `${line}\n`) };
}

export function traceLines(trace: TraceReport, { everyStep, remarksOn }: PrettyOptions): string[] {
  const { points } = traceMark(trace);
  const score = points === null ? '' : `  score ${points}`;
  const heading = [
    traceHeading(trace, score),
    `  ${paintFor(trace.severity)(inert(trace.summary))}`,
    ...trace.notes.map((note) => `  Note: ${inert(note)}`),
    ...(trace.gates ?? []).flatMap((gate) => gateText(gate) ?? []).map((text) => `  Gate ${inert(text)}`),
  ];
  const problem = trace.problem === null ? [] : [colours.dim(margin('Problem') + oneLine(trace.problem))];
  const suspects = stepsToLookAt(trace);
  const findingsAt = groupBy(trace.findings, ({ step }) => step);
  const steps = trace.steps.flatMap((step, index) => {
    const [findings, remarks] = [findingsAt.get(index), remarksOn?.(index) ?? []];
    if (!findings && !everyStep && remarks.length === 0 && !suspects.includes(index)) return [];
    const label = stepMargin(step, index, suspects.includes(index));
    const lines = findings?.flatMap((finding) => findingLines(finding, trace.file, label, step.text));
    return [...(lines ?? [label + oneLine(step.text)]), ...supportLines(step, findings), ...remarks];
  });
  const closing = (findingsAt.get(null) ?? []).flatMap((finding) =>
    findingLines(finding, trace.file, margin('Answer'), finding.quote),
  );
  if (steps.length + closing.length === 0 && !everyStep) return [...heading, ''];
  return [...heading, '', ...problem, ...steps, ...closing, ''];
}

export function traceHeading(
  { file, range, id }: Pick<TraceReport, 'file' | 'range' | 'id'>,
  more = '',
): string {
  return `${colours.bold(inert(`${file}:${range.start.line + 1}`))}  ${colours.dim(inert(`id ${id}${more}`))}`;
}

function findingLines(finding: FindingReport, file: string, label: string, text: string): string[] {
  const { line, character } = finding.range.start;
  const paint = paintFor(finding.severity);
  const frame = codeFrame(text, finding.span ?? { start: 0, end: text.length }, WIDTH);
  const fix = fixText(finding);
  const paintFix = finding.fixSafety === 'unsafe' ? colours.yellow : colours.green;
  const details = [
    paint(frame.underline),
    ...wrap(`${finding.severity}: ${finding.message}`, WIDTH).map(paint),
    ...wrap(finding.directive, WIDTH),
    ...(fix === null ? [] : wrap(`${fixHeading(finding)} ${fix}`, WIDTH).map(paintFix)),
    colours.dim(`${finding.rule} at ${inert(file)}:${line + 1}:${character + 1}`),
  ];
  return [label + frame.line, ...details.map((detail) => MARGIN + detail)];
}

/** Less what a finding has said. */
function supportLines({ text, support }: StepReport, findings: readonly FindingReport[] = []): string[] {
  if (!support) return [];
  const { source } = support;
  const unseen = [...new Set(support.unseen.map((word) => textAt(text, word)))];
  const isTold = findings.some(({ message }) => message.includes(UNSEEN));
  const lines = [
    ...(source ? [`${sourceHeading(source)} ${source.text}`] : []),
    ...(unseen.length > 0 && !isTold ? [`${UNSEEN} ${unseen.join(', ')}`] : []),
  ];
  return lines.map((line) => MARGIN + colours.dim(oneLine(line)));
}

export function stepMargin(step: StepReport, index: number, isSuspect = false): string {
  const { kind, points } = stepMark(step, isSuspect);
  const paint = paintFor(kind);
  return `  ${paint(MARK_SYMBOLS[kind])} ${String(points ?? '').padStart(3)} ${colours.dim(`${String(index + 1).padStart(4)} │`)} `;
}

export function paintFor(kind: Severity | MarkKind | null): (text: string) => string {
  return PAINT[kind ?? 'neutral'] ?? String;
}

function margin(label: string): string {
  return `${label} │ `.padStart(MARGIN.length);
}

function oneLine(text: string): string {
  return inert(clipEnd(text.replace(/\s+/g, ' '), WIDTH));
}
