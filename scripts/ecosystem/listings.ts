import { hashOf } from '../../server/src/core/trace/identity';
import type { Result, Seen } from './results';
import type { Verdict } from './verdicts';

export interface Sighting extends Seen {
  readonly trace: Result;
}

export function sightingsOf(results: readonly Result[]): Sighting[] {
  return results.flatMap((trace) => trace.findings.map((finding) => ({ ...finding, trace })));
}

/** A finding's place in the order depends only on the seed and itself, so a sample holds still as rules change. */
export function sampleOf(sightings: readonly Sighting[], size: number, seed: string): Sighting[] {
  return [...new Map(sightings.map((each) => [each.fingerprint, each])).values()]
    .map((sighting) => ({ sighting, rank: hashOf(seed + sighting.fingerprint) }))
    .sort((a, b) => a.rank - b.rank)
    .slice(0, size)
    .map(({ sighting }) => sighting);
}

/** With `width` characters of the problem, and of the trace on either side. */
export function inFull(sighting: Sighting, width: number): string {
  const { fingerprint, severity, rule, trace, before, quote, after, message } = sighting;
  const answers = `answer ${cut(trace.answer ?? 'none', 40)}, reference ${cut(trace.reference ?? 'none', 40)}`;
  return [
    `## ${fingerprint} ${severity} ${rule} · ${whereIs(sighting)} · ${answers}`,
    `Problem: ${cut(trace.problem, width)}`,
    `${oneLine(before.slice(-width))}⟦${cut(quote, width)}⟧${cut(after, width)}`,
    `=> ${message}\n`,
  ].join('\n');
}

/** The findings of one list that the other lacks at the same severity. */
export function missingFrom(others: readonly Sighting[], sightings: readonly Sighting[]): Sighting[] {
  const keyOf = ({ trace, fingerprint, severity }: Sighting): string =>
    [trace.file, trace.id, fingerprint, severity].join('\n');
  const known = new Set(others.map(keyOf));
  return sightings.filter((each) => !known.has(keyOf(each)));
}

export function inBrief(sighting: Sighting, verdicts: readonly Verdict[]): string {
  const { fingerprint, severity, rule, message } = sighting;
  const opinion = verdicts.find((verdict) => verdict.fingerprint === fingerprint)?.opinion ?? 'unjudged';
  return `${fingerprint} ${severity} ${rule} (${opinion}) · ${whereIs(sighting)} · ${cut(message, 160)}`;
}

export function disagreementsOf(results: readonly Result[]): string[] {
  return results
    .filter(({ grade, outcome }) => grade !== 'ungraded' && (grade === 'right') !== (outcome === 'correct'))
    .map(({ file, id, grade, outcome, answer, reference }) =>
      [file, id, grade, outcome, cut(answer ?? '', 80), cut(reference ?? '', 80)].join('\t'),
    );
}

function whereIs({ trace, step }: Sighting): string {
  return `${trace.file} ${trace.id} (${trace.grade})${step === null ? '' : ` step ${step + 1}`}`;
}

function cut(text: string, length: number): string {
  return oneLine(text.slice(0, length));
}

function oneLine(text: string): string {
  return text.replace(/\s*\n\s*/g, ' ¶ ');
}
