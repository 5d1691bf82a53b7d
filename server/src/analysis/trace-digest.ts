import { contextDigest, sampleDigest } from '../core/trace/identity';
import type { Trace } from '../core/trace/trace';
import { runOutcomeChecker } from './examine';

/** The digest that the trace's report would have, without running the checks. */
export function traceDigest(trace: Trace, { answer } = runOutcomeChecker(trace).verdict): string {
  const problem = trace.problem?.text ?? null;
  return sampleDigest({
    ...trace,
    problem,
    contextDigest: contextDigest(trace),
    answer: answer?.text ?? null,
  });
}
