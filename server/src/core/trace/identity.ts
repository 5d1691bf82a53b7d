import type { TraceReport } from '../../protocol/report';

type OfAProblem = Pick<TraceReport, 'file' | 'id' | 'hasOwnId' | 'place' | 'problem'>;

const LATER_EPOCH = /@\d+$/;

/** Without a problem's text, only a shared id or a shared record shows that two traces answer the same one. */
export function groupKey(trace: OfAProblem): string {
  if (trace.problem !== null) return plainText(trace.problem);
  const id = givenId(trace);
  return id === null ? `\nrecord ${trace.place.record} of ${trace.file}` : `\nid ${id}`;
}

/** The id that the file gives, without the `#1` or `@2` by which we number its samples; null if it gives none. */
export function givenId({ id, hasOwnId, place }: OfAProblem): string | null {
  if (!hasOwnId) return null;
  const numbering = `#${place.trace}`;
  return (id.endsWith(numbering) ? id.slice(0, -numbering.length) : id).replace(LATER_EPOCH, '');
}

/** Text without what editors and exports change: white space and the form of accents. */
export function plainText(text: string): string {
  return text.normalize().replace(/\s+/g, ' ').trim();
}
