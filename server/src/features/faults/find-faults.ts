import type { Analysis } from '../../analysis/analysis';
import type { Files } from '../../analysis/input';
import { FaultGroups } from '../../analysis/runs/fault-groups';
import { RunReader, type RunOptions } from '../../analysis/runs/read-run';
import type { Faults } from '../../protocol/faults';

export type FaultOptions = RunOptions;

export async function findFaults(analysis: Analysis, files: Files, options: FaultOptions): Promise<Faults> {
  const reader = new RunReader(analysis, options);
  const groups = new FaultGroups();
  const counts = { traces: 0, failed: 0, ungraded: 0, flawed: 0 };
  for await (const source of analysis.openAll(files, options)) {
    for await (const trace of reader.summaries(source)) {
      groups.add(trace);
      counts.traces++;
      if (trace.cause) counts.failed++;
      else if (trace.outcome !== 'correct') counts.ungraded++;
      else if (trace.severity === 'error') counts.flawed++;
    }
  }
  const { header, critiques, failures: problems } = reader;
  return { ...header, critiques, ...counts, groups: groups.list(), usage: null, problems };
}
