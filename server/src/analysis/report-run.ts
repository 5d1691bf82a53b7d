import { sourceSpan } from '../core/text/passage';
import { argumentsOf } from '../core/trace/calls';
import type { RunFacts, ToolCall } from '../core/trace/trace';
import { isRun, runFactsOf, turnsOf } from '../core/trace/turns';
import type { CallReport, TraceReport } from '../protocol/report';
import type { ReadTrace } from './read';

export function reportRun({ trace, rangeOf }: ReadTrace): RunFacts & Pick<TraceReport, 'turns' | 'ending'> {
  const facts = runFactsOf(trace.metadata);
  if (!isRun(trace)) return facts;
  const turns = turnsOf(trace).map(({ text, firstStep }) => ({
    text: text.text,
    range: rangeOf(sourceSpan(text)),
    firstStep,
  }));
  return { ...facts, turns, ...(trace.ending && { ending: trace.ending }) };
}

export function reportCall(call: ToolCall): CallReport {
  return {
    name: call.name,
    arguments: argumentsOf(call) ?? call.arguments?.text ?? '',
    result: call.result?.text.text ?? null,
    failed: call.result?.failed ?? false,
  };
}
