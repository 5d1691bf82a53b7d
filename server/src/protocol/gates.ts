/** Only `passed` passes. */
export type GateStatus = 'passed' | 'failed' | 'not-evaluated';

/** What one gate of `steplint.jsonc` says of a trace or a group. It never changes a score. */
export interface GateResult {
  readonly name: string;
  /** A gate with the scope `group` is tried on every sample, and rejects all of a problem's samples or none. */
  readonly scope: 'trace' | 'group';
  readonly status: GateStatus;
  /** Why it did not pass, as a sentence; null if it did. It may hold a judge's words. */
  readonly reason: string | null;
}

/** Such as "short: It has 52 steps, and the limit is 40."; null for a gate that passed. */
export function gateText({ name, status, reason }: GateResult): string | null {
  if (status === 'passed') return null;
  return `${name}${status === 'not-evaluated' ? ' (not evaluated)' : ''}: ${reason}`;
}

/** A sentence for each gate that judges the trace alone, and that it is known to fail. */
export function failedGates({ gates = [] }: { readonly gates?: readonly GateResult[] }): string[] {
  const failed = gates.filter(({ scope, status }) => scope === 'trace' && status === 'failed');
  return failed.flatMap((gate) => gateText(gate) ?? []);
}

export function failsAGate(trace: { readonly gates?: readonly GateResult[] }): boolean {
  return failedGates(trace).length > 0;
}
