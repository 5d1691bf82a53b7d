import type { Gate } from '../../core/gates/gate';
import { digestOf, givenId, groupKey, hashOf, wordingKey } from '../../core/trace/identity';
import type { Aggregate } from '../../protocol/report';
import type { Sample } from '../../protocol/runs';
import type { Job } from '../job';
import type { Summary } from './summary';

/** A trace while its whole run is compared or ranked. */
export interface RunTrace extends Pick<
  Summary,
  | 'field'
  | 'problem'
  | 'scores'
  | 'confidence'
  | 'stepHashes'
  | 'contextDigest'
  | 'taskId'
  | 'taskScope'
  | 'trial'
  | 'reward'
  | 'isReplay'
> {
  readonly sample: Sample;
  /** Null where `sample.id` is only a position. */
  readonly givenId: string | null;
  /** The same for the same text of a problem. */
  readonly textKey: string;
  /** The same for the samples of one problem or task. "Sum up the passage" is another problem with each passage. */
  readonly problemKey: string;
  /** The answer with its unit, for telling whether two agree. */
  readonly fullAnswer: string | null;
  /** Of the steps and the answer. It orders traces that tie, wherever in a file they stand. */
  readonly fingerprint: number;
  /** Those that `sample.gates` reports on. */
  readonly gates: readonly Gate[];
  /** The config's, for a reference that the trace borrows. */
  readonly tolerance: number;
}

const NO_GATES: readonly Gate[] = [];

/** Makes the traces of one job, which share one copy of each problem. */
export function runTraceMaker(
  aggregate: Aggregate,
): (summary: Summary, job: Pick<Job, 'name' | 'gates' | 'tolerance'>) => RunTrace {
  const problems = new Map<string, Pick<RunTrace, 'problem' | 'textKey' | 'problemKey'>>();
  return (summary, { name: file, gates = NO_GATES, tolerance = 0 }) => {
    const { field, answer, answerUnit, scores, confidence, stepHashes, contextDigest, taskId } = summary;
    const textKey = digestOf(wordingKey(summary)).toString('base64');
    const problemKey = textKey + (contextDigest ?? '');
    const shared = problems.get(problemKey) ?? { problem: summary.problem, textKey, problemKey };
    problems.set(problemKey, shared);
    return {
      sample: sampleOf(summary, file, scores[aggregate]),
      givenId: givenId(summary),
      field,
      problem: shared.problem,
      textKey: shared.textKey,
      problemKey: taskId === undefined ? shared.problemKey : groupKey(summary),
      contextDigest,
      taskId,
      taskScope: summary.taskScope,
      trial: summary.trial,
      reward: summary.reward,
      isReplay: summary.isReplay,
      fullAnswer: answerUnit === null ? answer : `${answer} ${answerUnit}`,
      scores,
      confidence,
      stepHashes,
      fingerprint: hashOf(`${stepHashes.join()} ${answer}`),
      gates,
      tolerance,
    };
  };
}

/** A trial that crashed has only its task's id, so it takes the rest from the other trials in its file. */
export function withTasksCompleted(traces: readonly RunTrace[]): RunTrace[] {
  const scoped = new Map(
    traces.flatMap((each) => (each.taskScope === undefined ? [] : [[each.taskId, each]])),
  );
  return traces.map((trace) => {
    const other = trace.taskId !== undefined && trace.taskScope === undefined && scoped.get(trace.taskId);
    return other ? { ...trace, taskScope: other.taskScope, problemKey: other.problemKey } : trace;
  });
}

/** An order that depends only on what the traces say, and then on their ids. */
export function inFixedOrder(a: RunTrace, b: RunTrace): number {
  return a.fingerprint - b.fingerprint || compareText(a.givenId ?? '', b.givenId ?? '');
}

/** Unlike `localeCompare`, it is the same on every machine. */
export function compareText(a: string, b: string): number {
  return Number(a > b) - Number(a < b);
}

/** Whether the file tells right from wrong here, by a reference or by its own grade. */
export function isGraded({ sample }: RunTrace): boolean {
  return sample.reference !== null || sample.outcome === 'correct' || sample.outcome === 'incorrect';
}

/** One literal, since an object made by spreading takes more room. */
function sampleOf(summary: Summary, file: string, score: number | null): Sample {
  const { id, place, digest, line, answer, reference, outcome, firstError, severity } = summary;
  const { label, decidedBy, isJudged, rules, cause, stepCount, characters, gates } = summary;
  return {
    file,
    id,
    place,
    digest,
    line,
    answer,
    reference,
    outcome,
    score,
    label,
    decidedBy,
    isJudged,
    firstError,
    severity,
    rules,
    cause,
    stepCount,
    characters,
    gates,
  };
}
