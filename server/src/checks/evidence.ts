import type { Finding } from '../trace/finding';
import type { Reasoning } from '../trace/trace';
import type { Signal } from './check';
import { checks } from './registry';

/** All that the checks know about a trace. */
export interface Evidence {
  readonly findings: readonly Finding[];
  readonly signals: readonly Signal[];
  readonly steps: readonly StepRelations[];
}

export interface StepRelations {
  /** The proved-wrong step whose value this one uses. */
  readonly buildsOn: number | null;
  /** The later step that takes this one back. */
  readonly correctedBy: number | null;
}

export function gatherEvidence(reasoning: Reasoning): Evidence {
  const results = checks.map((check) => check.run(reasoning));
  return {
    findings: results.flatMap((result) => result.findings),
    signals: results.flatMap((result) => result.signals),
    steps: reasoning.steps.map(() => ({ buildsOn: null, correctedBy: null })),
  };
}
