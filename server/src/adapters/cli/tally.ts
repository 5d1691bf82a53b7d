import { counted } from '../../protocol/figures';
import { failsAGate } from '../../protocol/gates';
import type { Failure, Severity, TraceReport } from '../../protocol/report';
import { EXIT, tell, tellProblem, type ExitStatus } from './output';

/** Gravest first. */
export const FAIL_LEVELS = ['error', 'warning', 'info', 'never'] as const;

export type FailLevel = (typeof FAIL_LEVELS)[number];

export function isFailing(severity: string, failOn: FailLevel): boolean {
  return (
    failOn !== 'never' && FAIL_LEVELS.findIndex((level) => level === severity) <= FAIL_LEVELS.indexOf(failOn)
  );
}

/** A huge file of the wrong kind has a problem on every line. */
const MAX_KEPT_PROBLEMS = 10_000;
const MAX_REPEATS = 5;

/** What a run has met so far. */
export class Tally {
  readonly #findings: Record<Severity, number> = { error: 0, warning: 0, info: 0 };
  readonly #problems: Failure[] = [];
  readonly #timesMet = new Map<string, number>();
  #problemCount = 0;
  #traces = 0;
  #unscored = 0;
  #empty = 0;
  #lastFile = '';
  readonly #fixes = { safe: 0, unsafe: 0 };
  #gated = 0;
  #dismissed = 0;

  get traces(): number {
    return this.#traces;
  }

  get problems(): readonly Failure[] {
    const more = this.#problemCount - this.#problems.length;
    const last = this.#problems.at(-1);
    if (more === 0 || !last) return this.#problems;
    return [
      ...this.#problems,
      { file: last.file, line: null, message: `${counted(more, 'more problem')} left out.` },
    ];
  }

  addTrace({ file, steps, answer, findings, score, gates, dismissed }: TraceReport): void {
    this.#lastFile = file;
    if (answer === null && steps.every(({ text }) => text.trim() === '')) this.#empty++;
    this.#dismissed += dismissed.length;
    if (failsAGate({ gates })) this.#gated++;
    this.#traces++;
    if (score === null) this.#unscored++;
    for (const { severity, fixSafety } of findings) {
      this.#findings[severity]++;
      if (severity === 'error' && fixSafety !== null) this.#fixes[fixSafety]++;
    }
  }

  /** Call after the last trace. One empty response may be a refusal, but a run of them has checked nothing. */
  requireSomeText(): void {
    if (this.#traces < 2 || this.#empty < this.#traces) return;
    const message = `None of the ${counted(this.#traces, 'trace')} has a step or an answer, so nothing was checked.`;
    this.addProblem({ file: this.#lastFile, line: null, message });
  }

  /** Also tells it on stderr, so that no output format hides it. */
  addProblem(problem: Failure): void {
    if (this.#problemCount++ >= MAX_KEPT_PROBLEMS) return;
    this.#problems.push(problem);
    const { file, line, message, candidates } = problem;
    // Each record suggests its own fields, and a broken config is a problem of every file.
    const key = [line === null ? '' : file, candidates ? message.split('. ')[0] : message].join('\n');
    const times = (this.#timesMet.get(key) ?? 0) + 1;
    this.#timesMet.set(key, times);
    if (times <= MAX_REPEATS) tellProblem(problem);
    if (times === MAX_REPEATS + 1)
      tell(
        `${line === null ? 'More files' : `${file}: More records`} have the same problem. A JSON report lists them.`,
      );
  }

  exitStatus(failOn: FailLevel): ExitStatus {
    if (this.#problemCount > 0) return EXIT.incomplete;
    const fails = Object.entries(this.#findings).some(
      ([severity, count]) => count > 0 && isFailing(severity, failOn),
    );
    return fails ? EXIT.findings : EXIT.clean;
  }

  /** Such as "3 traces: 1 error, 2 warnings. 1 trace failed a gate." */
  describe(): string {
    const { safe, unsafe } = this.#fixes;
    const { error, warning, info } = this.#findings;
    const counts = [
      counted(error, 'error'),
      counted(warning, 'warning'),
      ...(info > 0 ? [counted(info, 'note')] : []),
      ...(this.#dismissed > 0 ? [`${this.#dismissed.toLocaleString('en')} dismissed`] : []),
    ];
    return [
      this.#traces === 0
        ? 'No trace was checked.'
        : `${counted(this.#traces, 'trace')}: ${counts.join(', ')}.`,
      ...(this.#gated > 0 ? [`${counted(this.#gated, 'trace')} failed a gate.`] : []),
      ...(this.#unscored > 0 ? [`${counted(this.#unscored, 'trace')} could not be scored.`] : []),
      ...(safe + unsafe > 0
        ? [`Fixes: ${safe} safe, ${unsafe} unsafe. check --diff --unsafe-fixes shows them.`]
        : []),
      ...(this.#problemCount > 0
        ? [`The check is incomplete: ${counted(this.#problemCount, 'problem')}.`]
        : []),
    ].join(' ');
  }
}

/** For a job that has its problems only at the end. */
export function tellProblems(problems: readonly Failure[]): void {
  const tally = new Tally();
  for (const problem of problems) tally.addProblem(problem);
}
