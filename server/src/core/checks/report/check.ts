import type { Span } from '../../text/span';
import type { Finding, Severity } from '../../trace/finding';
import type { Checkable, Json } from '../../trace/trace';
import type { Subject } from '../subject/subject';

export interface Check {
  /** Null for a check that only gives signals. */
  readonly rule: Rule | null;
  run(subject: Subject): CheckResult;
}

/** What the manual says about a rule. */
export interface Rule {
  readonly id: string;
  /** What the model does, in a few words. It heads the group of traces that fail by it. */
  readonly title: string;
  readonly severity: Severity;
  readonly summary: string;
  /** It compares with what the record expects, so no scorer or judge is shown its findings. */
  readonly usesReference?: true;
  /** A small trace that the rule reports; a test holds it to that. */
  readonly example: Pick<Checkable, 'expectedCalls' | 'ending'> & {
    readonly problem: string;
    /** Steps of hidden reasoning that come before the others. */
    readonly thinking?: readonly string[];
    readonly passages?: readonly string[];
    /** The schema of each. */
    readonly tools?: Readonly<Record<string, Json>>;
    /** They come before the steps. */
    readonly calls?: readonly (readonly [name: string, given: string, result: string | null])[];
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
