import { gateText } from '../../../protocol/gates';
import { MARK_SYMBOLS, stepMark, traceMark, type MarkKind } from '../../../protocol/marks';
import { fixHeading, fixText } from '../../../protocol/remarks';
import type { FindingReport, Range, Severity, StepReport, TraceReport } from '../../../protocol/report';
import { codeFrame } from '../code-frame';
import { colours } from '../output';
import { clipEnd, inert, wrap } from '../terminal-text';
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
  error: colours.red,
  warning: colours.yellow,
  info: colours.cyan,
};

export function prettyPrinter(options: PrettyOptions): Printer {
  return { begin: () => '', trace: (trace) => `${traceLines(trace, options).join('\n')}\n`, end: () => '' };
}

export function traceLines(trace: TraceReport, { everyStep, remarksOn }: PrettyOptions): string[] {
  const paint = paintFor(trace.severity);
  const { points } = traceMark(trace);
  const score = points === null ? '' : `  score ${points}`;
  const heading = [
    `${colours.bold(inert(`${trace.file}:${trace.range.start.line + 1}`))}  ${colours.dim(inert(`id ${trace.id}${score}`))}`,
    `  ${paint(inert(trace.summary))}`,
    ...trace.notes.map((note) => `  Note: ${inert(note)}`),
    ...(trace.gates ?? []).flatMap((gate) => gateText(gate) ?? []).map((text) => `  Gate ${inert(text)}`),
  ];
  const problem = trace.problem === null ? [] : [colours.dim(margin('Problem') + oneLine(trace.problem))];
  const steps = trace.steps.flatMap((step, index) => {
    const label = stepMargin(step, index);
    const findings = trace.findings.filter((finding) => finding.step === index);
    const remarks = remarksOn?.(index) ?? [];
    if (findings.length === 0)
      return everyStep || remarks.length > 0 ? [label + oneLine(step.text), ...remarks] : [];
    return [
      ...findings.flatMap((finding) => findingLines(finding, trace.file, { label, text: step.text })),
      ...remarks,
    ];
  });
  const closing = trace.findings
    .filter((finding) => finding.step === null)
    .flatMap((finding) =>
      findingLines(finding, trace.file, { label: margin('Answer'), text: finding.quote }),
    );
  if (steps.length + closing.length === 0 && !everyStep) return [...heading, ''];
  return [...heading, '', ...problem, ...steps, ...closing, ''];
}

function findingLines(
  finding: FindingReport,
  file: string,
  { label, text }: { label: string; text: string },
): string[] {
  const paint = paintFor(finding.severity);
  const frame = codeFrame(text, finding.span ?? { start: 0, end: text.length }, WIDTH);
  const fix = fixText(finding);
  const paintFix = finding.fixSafety === 'unsafe' ? colours.yellow : colours.green;
  const details = [
    paint(frame.underline),
    ...wrap(`${finding.severity}: ${finding.message}`, WIDTH).map((line) => paint(line)),
    ...wrap(finding.directive, WIDTH),
    ...(fix === null ? [] : wrap(`${fixHeading(finding)} ${fix}`, WIDTH).map((line) => paintFix(line))),
    colours.dim(`${finding.rule} at ${location(file, finding.range)}`),
  ];
  return [label + frame.line, ...details.map((line) => MARGIN + line)];
}

export function stepMargin(step: StepReport, index: number): string {
  const { kind, points } = stepMark(step);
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

function location(file: string, { start }: Range): string {
  return `${inert(file)}:${start.line + 1}:${start.character + 1}`;
}
