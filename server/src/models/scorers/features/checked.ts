import type { Evidence } from '../../../core/checks/evidence';
import { textAt, type Span } from '../../../core/text/span';
import type { Place } from '../../../core/trace/finding';
import type { Step } from '../../../core/trace/trace';
import { haveSameColumns, type Table } from './table';

/** How the checks name a signal that says a claim is true. */
const CONFIRMS = /^verified-|-holds$/;

/**
 * What the checks found, counted by whatever names they use, so that a retrain learns from a new check.
 * `originals` holds the index in the trace of each step that is scored.
 */
export function addChecks(table: Table, evidence: Evidence, originals: readonly number[]): void {
  table.addRows('check', originals, (original) => {
    const { buildsOn = null, correctedBy = null } = evidence.steps[original] ?? {};
    return { buildsOn: buildsOn !== null, corrected: correctedBy !== null };
  });
  const stepOf = new Map<Place, number>(originals.map((original, step) => [original, step]));
  if (originals.length > 0) stepOf.set('answer', originals.length - 1);
  const note = (place: Place, columns: readonly string[], sentence: string): void => {
    const step = stepOf.get(place);
    if (step === undefined) return;
    for (const column of columns) table.tally(column, step);
    const clue = { columns, sentence };
    if (!table.clues[step]?.some((other) => haveSameColumns(clue, other))) table.clues[step]?.push(clue);
  };
  for (const { name, step, detail } of evidence.signals) note(step, [`check.signal:${name}`], detail);
  for (const { rule, severity, place, message } of evidence.findings)
    note(place, [`check.${severity}`, `check.rule:${rule}`], message);
}

/** For each step, the text of the claims that the checks found true, with no character twice. */
export function verifiedTexts(steps: readonly Step[], evidence: Evidence): string[] {
  const texts = steps.map(() => ({ text: '', end: 0 }));
  for (const { step, start, end } of verifiedClaims(evidence).sort((a, b) => a.start - b.start)) {
    const verified = texts[step];
    if (!verified || end <= verified.end) continue;
    const unseen = textAt(steps[step]?.text ?? '', { start: Math.max(start, verified.end), end });
    texts[step] = { text: verified.text + (start > verified.end ? ' ; ' : '') + unseen, end };
  }
  return texts.map(({ text }) => text);
}

export function verifiedClaims({ signals }: Evidence): (Span & { readonly step: number })[] {
  return signals.flatMap(({ name, step, span }) => (span && CONFIRMS.test(name) ? [{ step, ...span }] : []));
}
