import type { Span } from '../../text/span';
import type { Finding, Severity } from '../../trace/finding';
import type { Subject } from '../subject/subject';

export interface Check {
  /** Null for a check that only gives signals. */
  readonly rule: Rule | null;
  run(subject: Subject): CheckResult;
}

/** What the manual says about a rule. */
export interface Rule {
  readonly id: string;
  readonly severity: Severity;
  readonly summary: string;
  /** A small trace that the rule reports; a test holds it to that. */
  readonly example: {
    readonly problem: string;
    /** Steps of hidden reasoning that come before the others. */
    readonly thinking?: readonly string[];
    readonly steps: readonly string[];
  };
}

export interface CheckResult {
  readonly findings: readonly Finding[];
  readonly signals: readonly Signal[];
}

/** Evidence for or against a step that a scorer may weigh. The built-in model counts signals by name. */
export interface Signal {
  readonly name: string;
  readonly step: number;
  readonly span: Span | null;
  /** A sentence for the hover, such as "42 appears here for the first time, with no working." */
  readonly detail: string;
}
