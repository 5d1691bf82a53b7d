import { oneLine } from '../../analysis/runs/row-result';
import { counted } from '../../protocol/figures';
import { failsAGate, gateText } from '../../protocol/gates';
import { stepMark, stepsToLookAt, traceMark } from '../../protocol/marks';
import { adviceText } from '../../protocol/remarks';
import type { Failure, FindingReport, ReportItem, StepReport, TraceReport } from '../../protocol/report';
import { type Block, failureBlocks, MOST_FAILURES, nothingRead, placeText } from './paging';

export interface TraceChoices {
  /** Lists every step. */
  readonly steps?: boolean;
  /** Also the traces in which nothing was found. */
  readonly showsAll: boolean;
}

const LONGEST_QUOTE = 240;

/** Throws if the items hold no trace. */
export async function* traceBlocks(
  items: AsyncIterable<ReportItem>,
  choices: TraceChoices,
): AsyncGenerator<Block> {
  const failures: Failure[] = [];
  let [count, failed, unseen] = [0, 0, 0];
  let first: TraceReport | undefined;
  for await (const item of items) {
    if ('problem' in item) {
      // A large file of the wrong kind fails on every line.
      if (failures.length < MOST_FAILURES) failures.push(item.problem);
      failed++;
      continue;
    }
    // A reader who stops at the first page should know of a broken config.
    if (count++ === 0) {
      yield* failureBlocks(failures.splice(0), failed);
      [first, failed] = [item.trace, 0];
    }
    if (choices.showsAll || isNotable(item.trace)) yield* blocksOf(item.trace, choices);
    else unseen++;
  }
  if (!first) throw nothingRead(failures);
  if (count === 1 && unseen === 1) yield* blocksOf(first, choices);
  if (count > 1)
    yield [
      `${counted(count, 'trace')} checked.${unseen > 0 ? ` Left out: ${unseen} with no fault found.` : ''}`,
    ];
  yield* failureBlocks(failures, failed);
}

function isNotable(trace: TraceReport): boolean {
  const { severity, outcome } = trace;
  const hasFailed = outcome !== 'correct' && outcome !== 'unknown';
  return severity === 'error' || severity === 'warning' || hasFailed || failsAGate(trace);
}

function* blocksOf(trace: TraceReport, { steps: listsSteps }: TraceChoices): Generator<Block> {
  const { file, range, id, summary, steps, problem, scoreNote } = trace;
  const { points } = traceMark(trace);
  const score = points === null ? 'no score' : `score ${points} of 100`;
  yield [
    `${placeText({ file, line: range.start.line })} id ${id}: ${summary} (${counted(steps.length, 'step')}, ${score})`,
    problem !== null && `  Problem: ${quoted(problem)}`,
    scoreNote !== null && `  ${scoreNote}`,
  ];
  for (const note of trace.notes) yield [`  Note: ${note}`];
  for (const gate of (trace.gates ?? []).flatMap((each) => gateText(each) ?? [])) yield [`  Gate ${gate}`];
  for (const finding of trace.findings) yield findingBlock(finding, file);
  const suspects = stepsToLookAt(trace);
  for (const index of suspects)
    yield [`  Step ${index + 1} is a suspect, unproved: ${quoted(steps[index]?.text ?? '')}`];
  if (listsSteps) for (const [index, step] of steps.entries()) yield stepBlock(step, index);
}

function findingBlock(finding: FindingReport, file: string): Block {
  const { severity, rule, step, range, quote, message } = finding;
  const where = `${step === null ? '' : ` in step ${step + 1}`} at ${placeText({ file, line: range.start.line })}`;
  return [
    `  ${severity} ${rule}${where}${quote === '' ? '' : `: ${quoted(quote)}`}`,
    `  → ${message} ${adviceText(finding)}`,
  ];
}

function stepBlock(step: StepReport, index: number): Block {
  const { label, buildsOn, text, call } = step;
  const { points } = stepMark(step);
  const standing =
    buildsOn === null ? [label, points ?? []].flat().join(' ') : `builds on step ${buildsOn + 1}`;
  return [
    `  Step ${index + 1} (${standing}): ${quoted(text)}`,
    typeof call?.result === 'string' && `  → ${call.failed ? 'failed' : 'result'}: ${quoted(call.result)}`,
  ];
}

export function quoted(text: string): string {
  return `"${oneLine(text, LONGEST_QUOTE)}"`;
}
