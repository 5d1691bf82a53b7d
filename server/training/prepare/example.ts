import type { Solution } from '../data-files';
import { draw, problemKey, type Row } from './row';
import { teacherScores } from './teacher';

/** A trace with whatever is known about where it goes wrong. */
export interface Example extends Solution {
  readonly id: string;
  /** The group of like examples that it is weighted with. */
  readonly stratum: string;
  /** From 0 to 1, the same for every example of a problem. The validation split is cut by it. */
  readonly lot: number;
  /** -1 for none, null for unknown. */
  readonly firstError: number | null;
  readonly isAnswerRight: boolean | null;
  readonly teacher: readonly number[] | null;
  /** Shared by examples that differ only in their last step. Only that step is learnt from. */
  readonly branchPoint: string | null;
}

/** The share of traces that keep their own steps. */
const UNJOINED = 0.25;
const MAX_PARAGRAPH_TARGET = 260;
const MIN_PARAGRAPHS = 4;
const OPENS_WITH_DISPLAY = /^\s*(?:\\\[|\$\$|\\begin)/;

export function exampleOf(row: Row, stratum: string): Example {
  return {
    id: row.id,
    stratum,
    problem: row.problem,
    steps: row.steps,
    lot: draw(problemKey(row)),
    firstError: row.first_error,
    isAnswerRight: row.final_answer_correct,
    teacher: row.teacher_scores ? teacherScores(row) : null,
    branchPoint: null,
  };
}

/** Most sets cut at every sentence, while users' traces come in paragraphs, so short steps are joined. */
export function inParagraphs(example: Example): Example {
  const { id, steps, firstError, teacher } = example;
  if (draw(`${id} joined`) < UNJOINED) return example;
  const target = Math.min(
    draw(`${id} size`) * MAX_PARAGRAPH_TARGET,
    steps.join('').length / MIN_PARAGRAPHS / 1.5,
  );
  const groups: number[][] = [];
  const textOf = (group: readonly number[]): string => group.map((step) => steps[step]).join('\n');
  steps.forEach((text, step) => {
    const open = groups.at(-1);
    const continues = open && (textOf(open).trimEnd().endsWith(':') || OPENS_WITH_DISPLAY.test(text));
    const fills = open && textOf(open).length < target && step < steps.length - 1;
    if (open && (continues || fills)) open.push(step);
    else groups.push([step]);
  });
  return {
    ...example,
    steps: groups.map(textOf),
    firstError: firstError === null ? null : groups.findIndex((group) => group.includes(firstError)),
    teacher: teacher && groups.map((group) => group.reduce((score, step) => score * (teacher[step] ?? 1), 1)),
  };
}

/** The trace as it stood while it was being written, cut without regard to its labels. */
export function unfinished(example: Example): Example {
  const { id, steps, firstError, teacher } = example;
  const length = 1 + Math.floor(draw(`${id} cut`) * (steps.length - 1));
  return {
    ...example,
    id: `${id} unfinished`,
    stratum: 'unfinished',
    steps: steps.slice(0, length),
    firstError: firstError !== null && firstError >= length ? -1 : firstError,
    isAnswerRight: null,
    teacher: teacher?.slice(0, length) ?? null,
  };
}
