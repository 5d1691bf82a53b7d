import { type DocumentSymbol, type FoldingRange, SymbolKind } from 'vscode-languageserver';
import { markText, stepMark, stepsToLookAt } from '../../../protocol/marks';
import type { Range, StepReport } from '../../../protocol/report';
import type { Snapshot } from '../snapshot';

const LONGEST_EXCERPT = 60;

/** A data file has its own language's outline. */
export function documentSymbols({ report, layout }: Snapshot): DocumentSymbol[] {
  if (layout === 'records') return [];
  return report.traces.map((trace, index) => ({
    name: excerpt(trace.problem ?? '') || `Trace ${index + 1}`,
    detail: trace.summary,
    kind: SymbolKind.Module,
    ...placed(trace.range),
    children: trace.steps.map((step, at) => stepSymbol(step, at, stepsToLookAt(trace).includes(at))),
  }));
}

export function foldingRanges({ report, layout }: Snapshot): FoldingRange[] | null {
  if (layout === 'records') return null;
  return report.traces
    .flatMap((trace) => [trace, ...trace.steps])
    .map(({ range }) => ({ startLine: range.start.line, endLine: range.end.line }))
    .filter(({ startLine, endLine }) => endLine > startLine);
}

function stepSymbol(step: StepReport, index: number, isSuspect: boolean): DocumentSymbol {
  return {
    name: `Step ${index + 1} ${markText(stepMark(step, isSuspect))}`,
    detail: excerpt(step.text),
    kind: SymbolKind.String,
    ...placed(step.range),
  };
}

function placed(range: Range): Pick<DocumentSymbol, 'range' | 'selectionRange'> {
  return { range, selectionRange: { start: range.start, end: range.start } };
}

function excerpt(text: string): string {
  const characters = Array.from(
    text
      .slice(0, 4 * LONGEST_EXCERPT)
      .replace(/\s+/g, ' ')
      .trim(),
  );
  return characters.slice(0, LONGEST_EXCERPT).join('') + (characters.length > LONGEST_EXCERPT ? '…' : '');
}
