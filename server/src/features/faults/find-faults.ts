import type { Analysis } from '../../analysis/analysis';
import type { Files } from '../../analysis/input';
import { FaultGroups } from '../../analysis/runs/fault-groups';
import { RunReader, type RunOptions } from '../../analysis/runs/read-run';
import { isOpenToJudge, type Faults } from '../../protocol/faults';
import { askJudge, caseOf, type Case, type JudgeChoices, type OpenFile } from './ask-judge';

export type FaultOptions = RunOptions & JudgeChoices;

export async function findFaults(analysis: Analysis, files: Files, options: FaultOptions): Promise<Faults> {
  const { judge } = options;
  const reading = judge ? { ...options, critiquesBy: undefined } : options;
  const reader = new RunReader(analysis, reading);
  const groups = new FaultGroups();
  const counts = { traces: 0, failed: 0, ungraded: 0, flawed: 0 };
  const count = (trace: Case): void => {
    groups.add(trace);
    counts.traces++;
    if (trace.cause) counts.failed++;
    else if (trace.outcome !== 'correct') counts.ungraded++;
    else if (trace.severity === 'error') counts.flawed++;
  };
  const open: OpenFile[] = [];
  for await (const source of analysis.openAll(files, reading)) {
    const cases: Case[] = [];
    for await (const trace of reader.summaries(source)) {
      groups.addFile(trace.file);
      if (judge && isOpenToJudge(trace)) cases.push(caseOf(trace, trace.line, trace.cause));
      else count(trace);
    }
    if (cases.length > 0) open.push({ source, cases });
  }
  const judged = judge && (await askJudge(open, judge, options, reader));
  judged?.cases.forEach(count);
  return {
    ...reader.header,
    critiques: judged?.critiques ?? reader.critiques,
    ...counts,
    groups: groups.list(),
    usage: judged?.usage ?? null,
    problems: reader.failures,
  };
}
