import { sum } from '../../../core/statistics/statistics';
import { counted } from '../../../protocol/figures';
import { failsAGate } from '../../../protocol/gates';
import type { Severity, TraceReport } from '../../../protocol/report';
import { EXIT, exitWith } from '../terminal/output';
import { inert, present } from '../terminal/text';
import { failures } from './failures';

/** Gravest first. */
export const FAIL_LEVELS = ['error', 'warning', 'info', 'never'] as const;

export type FailLevel = (typeof FAIL_LEVELS)[number];

export function isFailing(severity: Severity, failOn: FailLevel): boolean {
  return failOn !== 'never' && FAIL_LEVELS.indexOf(severity) <= FAIL_LEVELS.indexOf(failOn);
}

/** Counts what a run has met, and sets the exit status at a finding that fails it. */
export class Tally {
  traces = 0;
  readonly #findings: Record<Severity, number> = { error: 0, warning: 0, info: 0 };
  readonly #fixes = { safe: 0, unsafe: 0 };
  /** By the reason. */
  readonly #unscored = new Map<string, number>();
  #empty = 0;
  #gated = 0;
  #disputed = 0;
  #dismissed = 0;
  #lastFile = '';

  constructor(readonly failOn: FailLevel) {}

  add({ file, steps, answer, findings, scoreNote, gates, dismissed, disputedGrade }: TraceReport): void {
    this.traces++;
    this.#lastFile = file;
    this.#dismissed += dismissed.length;
    if (answer === null && steps.every(({ text }) => text.trim() === '')) this.#empty++;
    if (failsAGate({ gates })) this.#gated++;
    if (disputedGrade !== null) this.#disputed++;
    if (scoreNote !== null) this.#unscored.set(scoreNote, (this.#unscored.get(scoreNote) ?? 0) + 1);
    for (const { severity, fixSafety } of findings) {
      this.#findings[severity]++;
      if (severity === 'error' && fixSafety !== null) this.#fixes[fixSafety]++;
      if (isFailing(severity, this.failOn)) exitWith(EXIT.findings);
    }
  }

  /** Call after the last trace. One empty response may be a refusal, but a run of them has checked nothing. */
  requireSomeText(): void {
    if (this.traces < 2 || this.#empty < this.traces) return;
    const message = `None of the ${counted(this.traces, 'trace')} has a step or an answer, so nothing was checked.`;
    failures.add({ file: this.#lastFile, line: null, message });
  }

  /** Such as "3 traces: 1 error, 2 warnings. 1 trace failed a gate." */
  describe(): string {
    const { safe, unsafe } = this.#fixes;
    const { error, warning, info } = this.#findings;
    const reasons = [...this.#unscored].sort(([, a], [, b]) => b - a);
    const [unscored, reason] = [sum(reasons.map(([, count]) => count)), reasons[0]];
    const counts = present(
      counted(error, 'error'),
      counted(warning, 'warning'),
      info > 0 && counted(info, 'note'),
      this.#dismissed > 0 && `${this.#dismissed.toLocaleString('en')} dismissed`,
    );
    return present(
      this.traces === 0 ? 'No trace was checked.' : `${counted(this.traces, 'trace')}: ${counts.join(', ')}.`,
      this.#gated > 0 && `${counted(this.#gated, 'trace')} failed a gate.`,
      this.#disputed > 0 && `The log's grade differs from ours on ${counted(this.#disputed, 'trace')}.`,
      unscored > 0 && `${counted(unscored, 'trace')} ${unscored === 1 ? 'has' : 'have'} no score.`,
      reason &&
        inert(reasons.length > 1 ? `For ${reason[1].toLocaleString('en')} of them: ${reason[0]}` : reason[0]),
      safe + unsafe > 0 && `Fixes: ${safe} safe, ${unsafe} unsafe. check --diff --unsafe-fixes shows them.`,
      failures.count > 0 && `The check is incomplete: ${counted(failures.count, 'problem')}.`,
    ).join(' ');
  }
}
