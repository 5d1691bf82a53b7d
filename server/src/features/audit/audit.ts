import type { Analysis } from '../../analysis/analysis';
import { examine, NO_EVIDENCE, runOutcomeChecker, type Examined } from '../../analysis/examine';
import type { Files } from '../../analysis/input';
import { headerOf } from '../../analysis/items';
import type { CheckOptions, Job } from '../../analysis/job';
import { failureOn, fileFailure, type ReadTrace } from '../../analysis/read';
import { reasonOf } from '../../core/errors';
import { groupKey } from '../../core/trace/identity';
import type { Trace } from '../../core/trace/trace';
import { assess } from '../../core/verdict/assess';
import type { Audit, ChangeEffect } from '../../protocol/audit';
import type { Failure } from '../../protocol/report';
import { BREAKING_CHANGES } from './breaking-changes';
import { lotOf, type Change } from './change';
import { HARMLESS_CHANGES } from './harmless-changes';
import { shiftOf, verdictOn, type Move } from './shift';

export interface AuditOptions extends Omit<CheckOptions, 'name'> {
  /** How many traces to change. The default is 200. The same files give the same sample. */
  readonly sample?: number;
  readonly onProgress?: (tracesDone: number) => void;
}

interface Trial extends Change, Pick<ChangeEffect, 'meaning'> {
  readonly moves: Record<'scorer' | 'wrongTraces' | 'withChecks', Move[]>;
}

export const DEFAULT_SAMPLE = 200;

/** A failure ends the audit, and the traces that were finished are still reported. */
export async function auditFiles(analysis: Analysis, files: Files, options: AuditOptions): Promise<Audit> {
  const { sample: size = DEFAULT_SAMPLE, onProgress } = options;
  const job = analysis.job(options);
  const { sample, available, problems } = await drawSample(analysis.traces(files, options), size);
  const trials = [
    ...HARMLESS_CHANGES.map((change) => trialOf(change, 'kept')),
    ...BREAKING_CHANGES.map((change) => trialOf(change, 'broken')),
  ];
  const others = sample.map(({ trace }) => trace);
  let done = 0;
  for (const read of sample) {
    try {
      await tryChanges(read, others, trials, job);
      done++;
      onProgress?.(done);
    } catch (error) {
      job.signal?.throwIfAborted();
      problems.push(failureOn(read, reasonOf(error)));
      break;
    }
  }
  const changes = trials.map(effectOf);
  return { ...headerOf(job), traces: done, available, changes, problems };
}

/** Keeps the traces with the lowest lots, so a file of any size takes little memory, and its order does not matter. */
async function drawSample(
  items: ReturnType<Analysis['traces']>,
  size: number,
): Promise<{ sample: ReadTrace[]; available: number; problems: Failure[] }> {
  let drawn: (ReadTrace & { readonly lot: number })[] = [];
  const lowest = (): typeof drawn => drawn.sort((a, b) => a.lot - b.lot).slice(0, size);
  const problems: Failure[] = [];
  let [available, stepless]: [number, string | null] = [0, null];
  for await (const item of items) {
    if ('problem' in item) problems.push(item.problem);
    else if (item.trace.steps.length === 0) stepless = item.job.name;
    else {
      available++;
      if (drawn.push({ ...item, lot: lotOf(item.trace, 'sample') }) > 2 * size) drawn = lowest();
    }
  }
  if (available === 0 && stepless !== null)
    problems.push(fileFailure(stepless, 'No trace has steps to change.'));
  return { sample: lowest(), available, problems };
}

async function tryChanges(
  read: ReadTrace,
  others: readonly Trace[],
  trials: readonly Trial[],
  job: Job,
): Promise<void> {
  const { trace } = read;
  const isWrong =
    (trace.labels?.firstError ?? null) !== null || runOutcomeChecker(trace).verdict.outcome === 'incorrect';
  // A trace that is wrong already has no score to lose.
  const versions = trials.flatMap((trial) => {
    const changed = trial.meaning === 'broken' && isWrong ? null : trial.apply(trace, others);
    return changed ? { moves: trial.moves, trace: changed } : [];
  });
  const examined = await examine([{ trace }, ...versions], job);
  const [before, ...afters] = examined.map((each) => scoresOf(each, job));
  const problem = groupKey({ ...trace, file: read.job.name, problem: trace.problem?.text ?? null });
  for (const [index, { moves }] of versions.entries()) {
    const after = afters[index];
    if (!before || !after) continue;
    const move = { problem, by: after.alone - before.alone };
    moves.scorer.push(move);
    if (isWrong) moves.wrongTraces.push(move);
    moves.withChecks.push({ problem, by: after.withChecks - before.withChecks });
  }
}

/** Null for a trace that the scorer leaves unscored, as when it outgrows the scorer's context. */
function scoresOf(
  { trace, scoring, assessment }: Examined<{ trace: Trace }>,
  job: Job,
): { alone: number; withChecks: number } | null {
  if ('unscored' in scoring) throw new Error(scoring.unscored);
  const [alone, withChecks] = [assess(trace, NO_EVIDENCE, scoring, job).score, assessment.score];
  return alone === null || withChecks === null ? null : { alone, withChecks };
}

function trialOf(change: Change, meaning: Trial['meaning']): Trial {
  return { ...change, meaning, moves: { scorer: [], wrongTraces: [], withChecks: [] } };
}

function effectOf({ name, meaning, description, moves }: Trial): ChangeEffect {
  const scorer = shiftOf(moves.scorer);
  return {
    change: name,
    meaning,
    description,
    scorer,
    wrongTraces: shiftOf(moves.wrongTraces),
    withChecks: shiftOf(moves.withChecks),
    verdict: verdictOn(scorer, meaning),
  };
}
