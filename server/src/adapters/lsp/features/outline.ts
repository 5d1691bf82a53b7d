import { type DocumentSymbol, SymbolKind } from 'vscode-languageserver';
import { type Mark, type MarkKind, markText, stepMarks } from '../../../protocol/marks';
import { withoutIcons } from '../../../protocol/remarks';
import type { Range, StepReport, TraceReport } from '../../../protocol/report';
import { callState, hasCalls } from '../../../protocol/run-text';
import type { Snapshot } from '../snapshot';
import { excerpt } from './markup';

const LONGEST_EXCERPT = 60;
const WORTH_A_LOOK: readonly MarkKind[] = ['error', 'warning', 'suspect'];

/** A data file has its own language's outline. */
export function documentSymbols({ report, layout }: Snapshot): DocumentSymbol[] {
  if (layout === 'records') return [];
  return report.traces.map((trace, index) => ({
    name: brief(trace.problem ?? '') || `Trace ${index + 1}`,
    detail: trace.summary,
    kind: SymbolKind.Module,
    ...placed(trace.range),
    children: stepSymbols(trace),
  }));
}

/** An agent's run is listed by its calls, and by no other step unless that needs a look. */
function stepSymbols(trace: TraceReport): DocumentSymbol[] {
  const isByCall = hasCalls(trace);
  return stepMarks(trace).flatMap((mark, index) => {
    const step = trace.steps[index];
    return step && (step.call || !isByCall || WORTH_A_LOOK.includes(mark.kind))
      ? stepSymbol(step, index, mark)
      : [];
  });
}

function stepSymbol({ text, range, call }: StepReport, index: number, mark: Mark): DocumentSymbol {
  if (!call)
    return {
      name: `Step ${index + 1} ${markText(mark)}`,
      detail: brief(text),
      kind: SymbolKind.String,
      ...placed(range),
    };
  const given = typeof call.arguments === 'string' ? call.arguments : JSON.stringify(call.arguments);
  return {
    name: `${markText(mark)} ${brief(call.name)}`,
    detail: [`step ${index + 1}`, callState(call), brief(given)].filter(Boolean).join(' · '),
    kind: SymbolKind.Function,
    ...placed(range),
  };
}

function placed(range: Range): Pick<DocumentSymbol, 'range' | 'selectionRange'> {
  return { range, selectionRange: { start: range.start, end: range.start } };
}

function brief(text: string): string {
  return withoutIcons(excerpt(text, LONGEST_EXCERPT));
}
