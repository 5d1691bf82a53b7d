import type { Measures } from '../../labels/measures';
import type { Evaluation } from '../../service/evaluate';
import { colours } from '../output';
import { counted, inert } from '../terminal-text';

type Row = readonly [label: string, ours: string, blind: string];

const LABEL_WIDTH = 36;
const FIGURE_WIDTH = 11;

/** The measures for people, with the blind baseline's beside them. */
export function evaluationTable(evaluation: Evaluation): string {
  const { traces, labelledSteps, unlabelled, errors, warnings } = evaluation;
  const both = (label: string, pick: (measures: Measures) => number | null, digits: number): Row => [
    label,
    pick(evaluation)?.toFixed(digits) ?? '–',
    pick(evaluation.blind)?.toFixed(digits) ?? '–',
  ];
  const rows = [
    both('First-error F1', ({ f1 }) => f1, 1),
    ...Object.keys(evaluation.subsets).map((name) =>
      both(`  ${name}`, ({ subsets }) => subsets[name]?.f1 ?? null, 1),
    ),
    both('Step AUC', ({ stepAuc }) => stepAuc, 3),
    both('Brier score (lower is better)', ({ brier }) => brier, 3),
    both('Calibration error (lower is better)', ({ ece }) => ece, 3),
    share('First errors with an error', errors.recall),
    share('Precision of errors', errors.precision),
    share('Clean traces with an error', errors.cleanFlagged),
    share('First errors with only a warning', warnings.recall),
    share('Precision of warnings', warnings.precision),
    share('Clean traces with a warning', warnings.cleanFlagged),
  ];
  const leftOut = unlabelled === 0 ? '' : `; ${counted(unlabelled, 'trace')} without labels left out`;
  const heading = `${counted(traces, 'trace')}, ${counted(labelledSteps, 'labelled step')}${leftOut}`;
  return [heading, '', colours.bold(header(evaluation.scorer)), ...rows.map(line), ''].join('\n');
}

/** A judge's name may be wider than its column. */
function header(scorer: string): string {
  return inert(scorer).padStart(LABEL_WIDTH + FIGURE_WIDTH) + 'blind'.padStart(FIGURE_WIDTH);
}

function share(label: string, value: number | null): Row {
  return [label, value === null ? '–' : `${(100 * value).toFixed(1)}%`, ''];
}

function line([label, ours, blind]: Row): string {
  return (label.padEnd(LABEL_WIDTH) + ours.padStart(FIGURE_WIDTH) + blind.padStart(FIGURE_WIDTH)).trimEnd();
}
