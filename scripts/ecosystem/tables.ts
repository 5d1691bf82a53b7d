import type { Result } from './results';
import { GRAVEST_FIRST, rateOf, unearnedBy, type Verdict } from './verdicts';

const DISAGREEMENTS = ['incorrect', 'no-answer', 'cut-off', 'unknown'] as const;

/** For each file: the traces with an error, and where our grade is not the source's. */
export function filesTable(results: readonly Result[]): string {
  const rows = filesOf(results).map((file) => {
    const [right, wrong, ungraded] = [
      graded(results, file, 'right'),
      graded(results, file, 'wrong'),
      graded(results, file, 'ungraded'),
    ];
    return [
      file,
      ...[right, wrong, ungraded].map((traces) => share(traces.filter(hasError).length, traces.length)),
      ...DISAGREEMENTS.map((wanted) => right.filter(({ outcome }) => outcome === wanted).length),
      wrong.filter(({ outcome }) => outcome === 'correct').length,
    ];
  });
  const grades = [...DISAGREEMENTS.map((outcome) => `right: ${outcome}`), 'wrong: correct'];
  return table([['With an error', 'right', 'wrong', 'ungraded', ...grades], ...rows]);
}

/** For each rule at each severity: the traces that it fires on, and what readers made of its findings. */
export function rulesTable(results: readonly Result[], verdicts: readonly Verdict[]): string {
  const files = filesOf(results);
  const findings = results.flatMap((result) => result.findings);
  const rules = [...new Set(findings.map(({ rule }) => rule))].sort();
  const rows = GRAVEST_FIRST.flatMap((severity) =>
    rules.flatMap((rule) => {
      const isOwn = (finding: Result['findings'][number]): boolean =>
        finding.rule === rule && finding.severity === severity;
      const fired = results.filter((result) => result.findings.some(isOwn));
      if (fired.length === 0) return [];
      const cells = files.map((file) =>
        (['right', 'wrong', 'ungraded'] as const).map((grade) => graded(fired, file, grade).length).join('/'),
      );
      const { real, judged } = rateOf(verdicts, rule, severity);
      const distinct = new Set(findings.filter(isOwn).map(({ fingerprint }) => fingerprint)).size;
      const row = [`${severity} ${rule}`, ...cells.map((cell) => (cell === '0/0/0' ? '' : cell)), distinct];
      return [[...row, share(real, judged), unearnedBy(verdicts, rule).includes(severity) ? 'too low' : '']];
    }),
  );
  return table([['Traces: right/wrong/ungraded', ...files, 'findings', 'real'], ...rows]);
}

function filesOf(results: readonly Result[]): string[] {
  return [...new Set(results.map(({ file }) => file))];
}

function graded(results: readonly Result[], file: string, grade: Result['grade']): Result[] {
  return results.filter((result) => result.file === file && result.grade === grade);
}

function hasError({ findings }: Result): boolean {
  return findings.some(({ severity }) => severity === 'error');
}

function share(some: number, all: number): string {
  return all === 0 ? '' : `${some}/${all} ${((100 * some) / all).toFixed(1)}%`;
}

function table(rows: readonly (readonly (string | number)[])[]): string {
  const widthOf = (column: number): number =>
    Math.max(...rows.map((row) => String(row[column] ?? '').length));
  const padded = (cell: string | number, column: number): string =>
    column === 0 ? String(cell).padEnd(widthOf(0)) : String(cell).padStart(widthOf(column));
  return rows.map((row) => row.map(padded).join('  ').trimEnd()).join('\n');
}
