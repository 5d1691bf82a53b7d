import type { Evidence } from '../../../core/checks/evidence';
import type { Span } from '../../../core/text/span';
import { partFinder, type Part } from './parts';
import { haveSameColumns, type Table } from './table';

/** How the checks name a signal that says a claim is true. */
const CONFIRMS = /^verified-|-holds$/;

/** What the checks found, counted by whatever names they use, so that a retrain learns from a new check. */
export function addChecks(table: Table, evidence: Evidence, parts: readonly Part[]): void {
  table.addRows('check', parts, ({ step }) => {
    const { buildsOn = null, correctedBy = null } = evidence.steps[step] ?? {};
    return { buildsOn: buildsOn !== null, corrected: correctedBy !== null };
  });
  const partAt = partFinder(parts);
  const note = (part: number | undefined, columns: readonly string[], sentence: string): void => {
    if (part === undefined) return;
    for (const column of columns) table.tally(column, part);
    const clue = { columns, sentence };
    if (!table.clues[part]?.some((other) => haveSameColumns(clue, other))) table.clues[part]?.push(clue);
  };
  for (const { name, step, span, detail } of evidence.signals)
    note(partAt(step, span), [`check.signal:${name}`], detail);
  for (const { rule, severity, place, span, message } of evidence.findings)
    note(partAt(place, span), [`check.${severity}`, `check.rule:${rule}`], message);
}

/** For each part, the text of the claims that the checks found true, with no character twice. */
export function verifiedTexts(parts: readonly Part[], evidence: Evidence): string[] {
  const partAt = partFinder(parts);
  const texts = parts.map(({ start }) => ({ text: '', end: start }));
  for (const claim of verifiedClaims(evidence).sort((a, b) => a.start - b.start)) {
    const at = partAt(claim.step, claim) ?? -1;
    const [part, verified] = [parts[at], texts[at]];
    if (!part || !verified || claim.end <= verified.end) continue;
    const unseen = part.text.slice(Math.max(claim.start, verified.end) - part.start, claim.end - part.start);
    texts[at] = { text: verified.text + (claim.start > verified.end ? ' ; ' : '') + unseen, end: claim.end };
  }
  return texts.map(({ text }) => text);
}

export function verifiedClaims({ signals }: Evidence): (Span & { readonly step: number })[] {
  return signals.flatMap(({ name, step, span }) => (span && CONFIRMS.test(name) ? [{ step, ...span }] : []));
}
