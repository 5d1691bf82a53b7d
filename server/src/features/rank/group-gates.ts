import type { GateResult, GateStatus } from '../../protocol/gates';
import type { RunTrace } from '../../analysis/runs/run-trace';
import { nameOf } from '../../core/gates/gate';
import { resultOf } from '../../core/gates/trace-gates';

/** What the gates with the scope `group` say of one problem's samples. */
export function groupGates(traces: readonly RunTrace[]): GateResult[] {
  const gates = [...new Set(traces.flatMap((trace) => trace.gates))].filter(({ scope }) => scope === 'group');
  return [...new Map(gates.map((gate) => [nameOf(gate), gate]))].map(([name, gate]) => {
    const results = traces.flatMap(({ sample }) => sample.gates.filter((result) => result.name === name));
    const count = (status: GateStatus): number => results.filter((result) => result.status === status).length;
    const suffices = (samples: number): boolean => samples / results.length >= (gate.share ?? 1);
    if (suffices(count('passed'))) return resultOf(gate, 'passed', null);
    const needed = gate.share === undefined ? 'all' : `${Number((100 * gate.share).toFixed(1))}%`;
    const tally = `It is met by ${count('passed')} of ${results.length} samples, and ${needed} must meet it.`;
    return suffices(count('passed') + count('not-evaluated'))
      ? resultOf(gate, 'not-evaluated', `${tally} On ${count('not-evaluated')} it could not be evaluated.`)
      : resultOf(gate, 'failed', tally);
  });
}

export function passesOwnGates({ sample }: RunTrace): boolean {
  return sample.gates.every(({ scope, status }) => scope === 'group' || status === 'passed');
}
