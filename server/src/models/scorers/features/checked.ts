import type { Evidence } from '../../../core/checks/evidence';
import { textAt, type Span } from '../../../core/text/span';
import type { Step } from '../../../core/trace/trace';
import { columnsOf, type Clue, type FeatureSet } from './feature-set';

/** How the checks name a signal that says a claim is true. */
const CONFIRMS = /^verified-|-holds$/;

/**
 * What the checks found, counted by whatever names they use, so that a retrain learns from a new check.
 * `originals` holds the index in the trace of each step that is scored.
 */
export function checkFeatures(evidence: Evidence, originals: readonly number[]): FeatureSet {
  const stepOf = new Map(originals.map((original, step) => [original, step]));
  const rows = originals.map((original): Record<string, number> => {
    const { buildsOn = null, correctedBy = null } = evidence.steps[original] ?? {};
    return { buildsOn: Number(buildsOn !== null), corrected: Number(correctedBy !== null) };
  });
  const clues = new Map<string, Clue>();
  const note = (step: number | undefined, keys: readonly string[], sentence: string): void => {
    const row = step === undefined ? undefined : rows[step];
    if (step === undefined || !row) return;
    for (const key of keys) row[key] = (row[key] ?? 0) + 1;
    const id = `${step} ${keys.join()}`;
    if (!clues.has(id)) clues.set(id, { step, columns: keys.map((key) => `check.${key}`), sentence });
  };
  for (const { name, step, detail } of evidence.signals) note(stepOf.get(step), [`signal:${name}`], detail);
  for (const { rule, severity, place, message } of evidence.findings) {
    note(place === 'answer' ? rows.length - 1 : stepOf.get(place), [severity, `rule:${rule}`], message);
  }
  return { columns: columnsOf('check', rows), clues: [...clues.values()] };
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
