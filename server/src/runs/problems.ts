import { groupBy } from '../labels/statistics';
import type { TraceReport } from '../protocol/report';

type OfAProblem = Pick<TraceReport, 'file' | 'id' | 'hasOwnId' | 'place' | 'problem'>;

/** The `#1` of one of a record's several traces, and the `@2` of a later epoch. */
const SAMPLE_SUFFIX = /(?:@\d+)?(?:#\d+)?$/;

/** The samples of each problem, in the order of their first. A `TraceReport` fits. */
export function groupByProblem<Item extends OfAProblem>(traces: Iterable<Item>): Item[][] {
  return [...groupBy(traces, groupKey).values()];
}

/** Without a problem's text, only a shared id or a shared record shows that two traces answer the same one. */
export function groupKey({ file, id, hasOwnId, place, problem }: OfAProblem): string {
  if (problem !== null) return plainText(problem);
  return hasOwnId ? `\nid ${id.replace(SAMPLE_SUFFIX, '')}` : `\nrecord ${place.record} of ${file}`;
}

/** Text without what editors and exports change: white space and the form of accents. */
export function plainText(text: string): string {
  return text.normalize().replace(/\s+/g, ' ').trim();
}
