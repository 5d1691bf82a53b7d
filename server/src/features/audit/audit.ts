import { assess } from '../../core/verdict/assess';
import type { Audit, ChangeEffect } from '../../protocol/audit';
import type { Failure } from '../../protocol/report';
import { BREAKING_CHANGES } from './breaking-changes';
import { lotOf, type Change } from './change';
import { HARMLESS_CHANGES } from './harmless-changes';
import { shiftOf, verdictOn, type Move } from './shift';
import { groupKey } from '../../core/trace/identity';
import { reasonOf } from '../../core/errors';
import type { Trace } from '../../core/trace/trace';
import { NO_EVIDENCE, reasoningOf, runChecks, runOutcomeChecker } from '../../analysis/examine';
import type { CheckOptions, Job } from '../../analysis/job';
import type { Analysis } from '../../analysis/analysis';
import type { Files } from '../../analysis/input';
import type { ReadTrace } from '../../analysis/read';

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
      const { line } = read.rangeOf(read.trace.span).start;
      problems.push({ file: read.file, line, message: `The scorer failed: ${reasonOf(error)}` });
      break;
    }
  }
  const { scorer, aggregate } = job;
  return {
    schema: 1,
    scorer: scorer.id,
    aggregate,
    traces: done,
    available,
    changes: trials.map(effectOf),
    problems,
  };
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
    else if (item.trace.steps.length === 0) stepless = item.file;
    else {
      available++;
      if (drawn.push({ ...item, lot: lotOf(item.trace, 'sample') }) > 2 * size) drawn = lowest();
    }
  }
  if (available === 0 && stepless !== null)
    problems.push({ file: stepless, line: null, message: 'No trace has steps to change.' });
  return { sample: lowest(), available, problems };
}

async function tryChanges(
  { file, trace }: ReadTrace,
  others: readonly Trace[],
  trials: readonly Trial[],
  job: Job,
): Promise<void> {
  const isWrong =
    (trace.labels?.firstError ?? null) !== null || runOutcomeChecker(trace).verdict.outcome === 'incorrect';
  // A trace that is wrong already has no score to lose.
  const versions = trials.flatMap((trial) => {
    const changed = trial.meaning === 'broken' && isWrong ? null : trial.apply(trace, others);
    return changed ? { moves: trial.moves, changed } : [];
  });
  const [before, ...afters] = await scoresOf([trace, ...versions.map(({ changed }) => changed)], job);
  const problem = groupKey({ ...trace, file, problem: trace.problem?.text ?? null });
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
async function scoresOf(
  traces: readonly Trace[],
  { scorer, aggregate, signal }: Job,
): Promise<({ alone: number; withChecks: number } | null)[]> {
  const inputs = traces.map((trace) => ({
    reasoning: reasoningOf(trace),
    evidence: runChecks(trace).evidence,
  }));
  const scorings = await scorer.score(inputs, signal);
  return inputs.map(({ reasoning, evidence }, index) => {
    const scoring = scorings[index];
    if (!scoring) throw new Error('It left a trace out.');
    const alone = assess(reasoning, NO_EVIDENCE, scoring, { aggregate }).score;
    const withChecks = assess(reasoning, evidence, scoring, { aggregate }).score;
    return alone === null || withChecks === null ? null : { alone, withChecks };
  });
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
