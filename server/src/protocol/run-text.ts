import { counted } from './figures';
import type { CallReport, TraceReport } from './report';

// How the editor's views word an agent's run.

/** In characters. A result can run to megabytes, and the trace's document has all of it. */
export const LONGEST_SHOWN_RESULT = 2000;

export function hasCalls({ steps }: Pick<TraceReport, 'steps'>): boolean {
  return steps.some(({ call }) => call);
}

/** A plain fact, which is no fault of the step; null if the call returned as usual. */
export function callState({ result, failed }: CallReport): 'failed' | 'no result' | null {
  return failed ? 'failed' : result === null ? 'no result' : null;
}

/** Such as "task 7, trial 2 · 3 turns · 5 calls, 1 failed · 1,200 tokens · reward 0". */
export function runText({ taskId, trial, turns = [], steps, tokens, reward, ending }: TraceReport): string {
  const calls = steps.flatMap(({ call }) => call ?? []);
  const failed = calls.filter((call) => call.failed).length;
  return [
    taskId !== undefined && `task ${taskId}${trial === undefined ? '' : `, trial ${trial}`}`,
    turns.length > 1 && counted(turns.length, 'turn'),
    `${counted(calls.length, 'call')}${failed > 0 ? `, ${failed.toLocaleString('en')} failed` : ''}`,
    tokens && counted(tokens.total, 'token'),
    reward !== undefined && `reward ${reward}`,
    ending && `ended: ${ending.reason}`,
  ]
    .filter(Boolean)
    .join(' · ');
}

/** For a page. One character over the limit is kept, so that the page can tell that a result was cut. */
export function withShortResults(trace: TraceReport): TraceReport {
  const steps = trace.steps.map((step) =>
    step.call?.result && step.call.result.length > LONGEST_SHOWN_RESULT
      ? { ...step, call: { ...step.call, result: step.call.result.slice(0, LONGEST_SHOWN_RESULT + 1) } }
      : step,
  );
  return { ...trace, steps };
}
