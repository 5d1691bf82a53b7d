import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { globSync } from 'tinyglobby';
import type { Severity } from '../../server/src/protocol/report';
import type { Result } from './results';

/**
 * `real`: the message is true, and it matters. `minor`: true, but of a last digit, or of a slip that the trace questions,
 * corrects or abandons. `false`: a false alarm.
 */
export const OPINIONS = ['real', 'minor', 'false'] as const;

/** What a reader made of one finding. It holds no text of the trace. */
export interface Verdict {
  readonly rule: string;
  readonly fingerprint: string;
  readonly file: string;
  /** How the finding was last shown. A verdict outlives its finding, so that a false alarm is known if it returns. */
  readonly severity: Severity | 'gone';
  readonly opinion: (typeof OPINIONS)[number];
}

export interface Rate {
  readonly real: number;
  readonly judged: number;
}

/** The share of its findings that must be real for a rule to have a severity. */
const BARS: Readonly<Record<Severity, number>> = { error: 19 / 20, warning: 3 / 5, info: 3 / 5 };
export const GRAVEST_FIRST: readonly Severity[] = ['error', 'warning', 'info'];

const FOLDER = path.join(__dirname, 'verdicts');
const HEADER = '# Model-labelled: fingerprint, file, severity, opinion.';

export function readVerdicts(): Verdict[] {
  return globSync('*.tsv', { cwd: FOLDER }).flatMap((name) =>
    readFileSync(path.join(FOLDER, name), 'utf8')
      .split(/\r?\n/)
      .filter((line) => line !== '' && line !== HEADER)
      .map((line) => {
        const [fingerprint, file, severity, opinion] = line.split('\t');
        return { rule: path.basename(name, '.tsv'), fingerprint, file, severity, opinion } as Verdict;
      }),
  );
}

/** Writes the files of the rules that these verdicts are on. Of two verdicts on a finding, the later stands. */
export function writeVerdicts(verdicts: readonly Verdict[]): void {
  mkdirSync(FOLDER, { recursive: true });
  for (const rule of new Set(verdicts.map((each) => each.rule))) {
    const own = verdicts.filter((each) => each.rule === rule);
    const lines = [...new Map(own.map((each) => [each.fingerprint, each])).values()].map(
      ({ fingerprint, file, severity, opinion }) => [fingerprint, file, severity, opinion].join('\t'),
    );
    writeFileSync(path.join(FOLDER, `${rule}.tsv`), `${[HEADER, ...lines.sort()].join('\n')}\n`);
  }
}

/** The verdicts on the files of the results, each with the gravest severity that its finding has there. */
export function asShownIn(results: readonly Result[], verdicts: readonly Verdict[]): Verdict[] {
  const files = new Set(results.map(({ file }) => file));
  const shown = new Set(
    results.flatMap(({ findings }) => findings.map(({ fingerprint, severity }) => fingerprint + severity)),
  );
  return verdicts
    .filter(({ file }) => files.has(file))
    .map((verdict) => ({
      ...verdict,
      severity: GRAVEST_FIRST.find((severity) => shown.has(verdict.fingerprint + severity)) ?? 'gone',
    }));
}

/** A note need only be true, while an error or a warning must also matter. */
export function rateOf(verdicts: readonly Verdict[], rule: string, severity: Severity): Rate {
  const judged = verdicts.filter((each) => each.rule === rule && each.severity === severity);
  const real = judged.filter(
    ({ opinion }) => opinion === 'real' || (opinion === 'minor' && severity === 'info'),
  );
  return { real: real.length, judged: judged.length };
}

/** The severities at which too few of a rule's findings are real. */
export function unearnedBy(verdicts: readonly Verdict[], rule: string): Severity[] {
  return GRAVEST_FIRST.filter((severity) => {
    const { real, judged } = rateOf(verdicts, rule, severity);
    return real < BARS[severity] * judged;
  });
}
