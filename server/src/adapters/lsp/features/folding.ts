import { type FoldingRange, FoldingRangeKind } from 'vscode-languageserver';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { type Marker, markersIn } from '../../../formats/documents/marked-document';
import type { Snapshot } from '../snapshot';

/** A block of more characters than this starts folded. A failed call's words are usually worth reading. */
const LONGEST_OPEN: Readonly<Partial<Record<Marker, number>>> = {
  System: 300,
  Context: 1500,
  'Declared tools': 0,
  'Tool result': 300,
  'Tool error': 1500,
};

export function foldingRanges({ report, layout, source }: Snapshot): FoldingRange[] | null {
  if (layout === 'records') return null;
  const parts = report.traces
    .flatMap((trace) => [trace, ...trace.steps])
    .map(({ range }) => ({ startLine: range.start.line, endLine: range.end.line }));
  return [...parts, ...blockFolds(source.text)].filter(({ startLine, endLine }) => endLine > startLine);
}

/** Each turn, and what the model was only given. `Imports` is the one kind that an editor folds by itself. */
function blockFolds(text: string): FoldingRange[] {
  const markers = markersIn(text);
  const document = TextDocument.create('', '', 0, text);
  const fold = (start: number, end = text.length): FoldingRange => ({
    startLine: document.positionAt(start).line,
    endLine: document.positionAt(start + text.slice(start, end).trimEnd().length).line,
  });
  const blocks = markers.flatMap(({ marker, offset }, index) => {
    const [longest, end] = [LONGEST_OPEN[marker], markers[index + 1]?.offset ?? text.length];
    if (longest === undefined) return [];
    return { ...fold(offset, end), ...(end - offset > longest && { kind: FoldingRangeKind.Imports }) };
  });
  const turns = markers
    .filter(({ marker }) => ['Run turn', 'Trace', 'Reference', 'Expected call'].includes(marker))
    .flatMap(({ marker, offset }, index, all) =>
      marker === 'Run turn' ? fold(offset, all[index + 1]?.offset) : [],
    );
  return [...turns, ...blocks];
}
