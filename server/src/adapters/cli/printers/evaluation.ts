import { counted, percent } from '../../../protocol/figures';
import type { CalibrationResult, Evaluation, ReliabilityBin } from '../../../protocol/trust';
import {
  basisText,
  confidenceRows,
  flagRows,
  leadText,
  leftOutTexts,
  measureRows,
  SEEN_LABELS,
  type Row,
} from '../../../protocol/trust-text';
import { colours } from '../terminal/output';
import { inert, wrap } from '../terminal/text';

const NAME_WIDTH = 36;
const FIGURE_WIDTH = 14;
const TEXT_WIDTH = 100;

/** The measures for people, with the blind baseline's beside them. */
export function evaluationTable(evaluation: Evaluation): string {
  const { traces, scorer, blind, isCalibrated, reliability, statedConfidence: stated } = evaluation;
  const steps = [
    paragraph(basisText(evaluation), leadText(evaluation), ...(isCalibrated ? [SEEN_LABELS] : [])),
    table(['', scorer, 'blind'], measureRows([evaluation, blind])),
    table(['', 'error', 'only warning'], flagRows(evaluation)),
    table(['Steps by score', 'mean score', 'were sound'], binRows(reliability, 'step')),
  ];
  const confidence = stated && [
    table(['Stated confidence'], confidenceRows(stated)),
    table(['Traces by confidence', 'mean stated', 'were right'], binRows(stated.reliability, 'trace')),
  ];
  const leftOut = leftOutTexts(evaluation);
  return [
    ...(leftOut.length > 0 ? [paragraph(...leftOut)] : []),
    ...(traces > 0 ? steps : []),
    ...(confidence ?? []),
  ].join('\n');
}

export function calibrationTable({ before, after }: CalibrationResult): string {
  if (after === null) return '';
  const basis = `${counted(before.traces, 'labelled trace')}. "After" scores each with a fit that saw no trace of its problem.`;
  return [paragraph(basis), table(['', 'before', 'after'], measureRows([before, after]))].join('\n');
}

function binRows(bins: readonly ReliabilityBin[], noun: string): Row[] {
  return bins.map(({ count, predicted, observed }) => [
    counted(count, noun),
    percent(predicted),
    percent(observed),
  ]);
}

function paragraph(...sentences: string[]): string {
  return sentences.map((sentence) => `${wrap(sentence, TEXT_WIDTH).join('\n')}\n`).join('');
}

function table(heading: Row, rows: readonly Row[]): string {
  return [colours.bold(inert(line(heading))), ...rows.map(line), ''].join('\n');
}

/** A scorer's name may be wider than its column, and then takes room from the names. */
function line([name, first = '', ...others]: Row): string {
  const start = name + first.padStart(NAME_WIDTH + FIGURE_WIDTH - name.length);
  return (start + others.map((figure) => figure.padStart(FIGURE_WIDTH)).join('')).trimEnd();
}
