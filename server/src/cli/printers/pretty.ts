import type { FindingReport, Range, Severity, StepReport, TraceReport } from '../../protocol/report';
import { codeFrame } from '../code-frame';
import { colours } from '../output';
import { clipEnd, inert } from '../terminal-text';
import type { Printer } from './printer';

export interface PrettyOptions {
  /** Also show the steps that have no finding. */
  readonly everyStep: boolean;
  readonly columns: number;
}

/** The mark, the score and the step's number. */
const MARGIN = ' '.repeat(14);

const PAINT: Record<Severity, (text: string) => string> = {
  error: colours.red,
  warning: colours.yellow,
  info: colours.cyan,
};

export function prettyPrinter(options: PrettyOptions): Printer {
  return { begin: () => '', trace: (trace) => `${traceLines(trace, options).join('\n')}\n`, end: () => '' };
}

function traceLines(trace: TraceReport, { everyStep, columns }: PrettyOptions): string[] {
  const paint = trace.severity === null ? String : PAINT[trace.severity];
  const score = trace.score === null ? '' : `  score ${percent(trace.score)}`;
  const heading = [
    `${colours.bold(inert(`${trace.file}:${trace.range.start.line + 1}`))}  ${colours.dim(inert(`id ${trace.id}${score}`))}`,
    `  ${paint(inert(trace.summary))}`,
    ...trace.notes.map((note) => `  Note: ${inert(note)}`),
  ];
  if (trace.findings.length === 0 && !everyStep) return [...heading, ''];

  const width = columns - MARGIN.length;
  const problem = trace.problem === null ? [] : [colours.dim(margin('Problem') + oneLine(trace.problem, width))];
  const steps = trace.steps.flatMap((step, index) => {
    const label = stepMargin(step, index);
    const findings = trace.findings.filter((finding) => finding.step === index);
    if (findings.length === 0) return everyStep ? [label + oneLine(step.text, width)] : [];
    return findings.flatMap((finding) => findingLines(finding, trace.file, { label, text: step.text, width }));
  });
  const closing = trace.findings
    .filter((finding) => finding.step === null)
    .flatMap((finding) => findingLines(finding, trace.file, { label: margin('Answer'), text: finding.quote, width }));
  return [...heading, '', ...problem, ...steps, ...closing, ''];
}

function findingLines(
  finding: FindingReport,
  file: string,
  { label, text, width }: { label: string; text: string; width: number },
): string[] {
  const paint = PAINT[finding.severity];
  const frame = codeFrame(text, finding.span ?? { start: 0, end: text.length }, width);
  const fix = [finding.fixTitle === null ? null : `Fix: ${finding.fixTitle}.`, finding.fixOutcome].filter(Boolean);
  const details = [
    paint(frame.underline),
    `${paint(finding.severity)}: ${inert(finding.message)}`,
    inert(finding.directive),
    ...(fix.length > 0 ? [colours.green(inert(fix.join(' ')))] : []),
    colours.dim(`${finding.rule} at ${location(file, finding.range)}`),
  ];
  return [label + frame.line, ...details.map((line) => MARGIN + line)];
}

/** A step that only inherits an error shows no verdict of its own. */
function stepMargin(step: StepReport, index: number): string {
  const inherits = step.buildsOn !== null && step.label !== 'incorrect';
  const score = inherits || step.score === null ? '' : percent(step.score);
  return `  ${inherits ? '↳' : markOf(step)} ${score.padStart(3)} ${`${index + 1}.`.padStart(5)} `;
}

function markOf({ label, severity }: StepReport): string {
  switch (label) {
    case 'incorrect':
      return PAINT[severity ?? 'warning']('✗');
    case 'correct':
      return colours.green('✓');
    case 'neutral':
      return '○';
    case 'unscored':
      return colours.dim('?');
  }
}

function margin(label: string): string {
  return `${label}: `.padStart(MARGIN.length);
}

function oneLine(text: string, width: number): string {
  return inert(clipEnd(text.replace(/\s+/g, ' '), width));
}

function location(file: string, { start }: Range): string {
  return `${inert(file)}:${start.line + 1}:${start.character + 1}`;
}

/** Rounded down, since 100 would claim certainty. */
function percent(score: number): string {
  return String(Math.min(99, Math.floor(100 * score)));
}
