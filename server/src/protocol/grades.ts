import type { Grade } from './report';

/** What follows our outcome where the log's own grade contradicts it. */
export function disputeText(grade: Grade): string {
  return `the log grades it ${grade === 'correct' ? 'right' : 'wrong'}`;
}
