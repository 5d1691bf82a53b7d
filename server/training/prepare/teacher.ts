import type { Row } from './row';

/** The teacher's scores count only if it saw this much of the solution. */
const MIN_COVERAGE = 0.75;

/** The teacher's score for each of our steps. It split the text its own way, so a score is shared out by overlap. */
export function teacherScores(row: Row): number[] | null {
  const { teacher_steps: pieces = [], teacher_scores: given = [] } = row;
  const steps = row.steps.map(squeeze);
  const whole = steps.join('');
  const scores = steps.map(() => 1);
  let covered = 0;
  let end = 0;
  for (const [index, piece] of pieces.map(squeeze).entries()) {
    const start = whole.indexOf(piece, end);
    const score = given[index];
    if (start < 0 || score === undefined) return null;
    end = start + piece.length;
    covered += piece.length;
    let stepStart = 0;
    steps.forEach(({ length }, step) => {
      const overlap = Math.min(end, stepStart + length) - Math.max(start, stepStart);
      if (overlap > 0) scores[step] = (scores[step] ?? 1) * score ** (overlap / piece.length);
      stepStart += length;
    });
  }
  return covered >= MIN_COVERAGE * whole.length ? scores : null;
}

function squeeze(text: string): string {
  return text.replace(/\s/g, '');
}
