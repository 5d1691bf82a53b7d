import type { Position, Range } from 'vscode-languageserver';
import { judgementAt } from '../../../protocol/judging';
import { holds } from '../../../protocol/positions';
import type { Snapshot } from '../snapshot';

/** Where the passages say what the sentence at the position does, or else what a judge relied on. */
export function sourceAt({ report }: Snapshot, position: Position): Range | null {
  for (const trace of report.traces.filter(({ range }) => holds(range, position))) {
    const index = trace.steps.findIndex(({ range }) => holds(range, position));
    const source = trace.steps[index]?.support?.source ?? judgementAt(trace, index)?.critique?.source;
    if (source?.range) return source.range;
  }
  return null;
}
