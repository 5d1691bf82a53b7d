import { estimateFor } from '../../analysis/critique';
import { critiqueFiles } from '../../analysis/critique-files';
import type { Source } from '../../analysis/job';
import { addCalls, type Judge } from '../../analysis/judge';
import { CRITIQUES_A_CALL } from '../../analysis/kind-names';
import { fileFailure, inBatches, readTraces } from '../../analysis/read';
import { causeOf } from '../../analysis/runs/cause';
import type { Grouped } from '../../analysis/runs/fault-groups';
import type { RunReader } from '../../analysis/runs/read-run';
import { oneLine } from '../../analysis/runs/row-result';
import { reasonOf } from '../../core/errors';
import type { Watching } from '../../models/judges/calls/consultation';
import type { Budget } from '../../models/judges/calls/context-size';
import {
  addUsage,
  NO_USAGE,
  type CallEstimate,
  type CritiqueChoices,
  type Usage,
} from '../../protocol/critique';
import type { CritiquesUsed } from '../../protocol/judging';
import type { RecordPlace } from '../../protocol/records';
import type { Failure } from '../../protocol/report';
import type { Cause, Sample } from '../../protocol/runs';

export interface JudgeChoices extends Pick<CritiqueChoices, 'method' | 'effort'>, Watching {
  /** Reads the traces that are ungraded or have no proved cause, and names the kinds of fault that it finds. */
  readonly judge?: Judge;
  /** Is awaited before the first call to the judge. If it throws, none is made. */
  readonly beforeCalls?: (estimate: CallEstimate) => Promise<void> | void;
}

export type Case = Grouped & Pick<Sample, 'outcome' | 'severity'>;

/** The traces of one file that wait for the judge. */
export interface OpenFile {
  readonly source: Source;
  readonly cases: readonly Case[];
}

interface Judged {
  /** As many as were given. One that the judge failed on is as it was. */
  readonly cases: readonly Case[];
  readonly critiques: CritiquesUsed;
  readonly usage: Usage;
}

/** A copy, since a slice of a record's text would keep all of that text in memory. */
export function caseOf(trace: Omit<Case, 'line' | 'cause'>, line: number, cause: Cause | null): Case {
  const { id, file, place, taskId, answer, reference, outcome, severity } = trace;
  const problem = trace.problem && oneLine(trace.problem);
  return structuredClone({
    id,
    file,
    place,
    line,
    taskId,
    problem,
    answer,
    reference,
    outcome,
    severity,
    cause,
  });
}

export async function askJudge(
  files: readonly OpenFile[],
  judge: Judge,
  { method, effort, signal, onEvent, beforeCalls }: JudgeChoices,
  reader: Pick<RunReader, 'addFailure' | 'failures'>,
): Promise<Judged> {
  let [usage, traces] = [NO_USAGE, 0];
  const job = judge.begin({
    signal,
    onEvent: (event) => {
      if (event.kind === 'usage') usage = addUsage(usage, event.added);
      onEvent?.(event);
    },
  });
  const choices = { method, effort };
  if (files.length > 0) await beforeCalls?.(await estimateAll(files, choices, await job.consult().budget()));

  const told = new Set(reader.failures.map(failureKey));
  const tell = (failure: Failure): void => {
    if (!told.has(failureKey(failure))) reader.addFailure(failure);
    told.add(failureKey(failure));
  };
  const cases: Case[] = [];
  for (const file of files) {
    const byPlace = new Map(file.cases.map((each) => [keyOf(each), each]));
    for await (const item of critiqueFiles([narrowed(file)], job, choices, ({ trace }) =>
      byPlace.has(keyOf(trace)),
    )) {
      if ('problem' in item) tell(item.problem);
      else if (item.trace.steps.some(({ critique }) => critique !== null)) {
        traces++;
        byPlace.set(keyOf(item.trace), caseOf(item.trace, item.trace.range.start.line, causeOf(item.trace)));
      }
    }
    for (const each of byPlace.values()) cases.push(each);
  }

  const causes = cases.flatMap(({ cause }) => cause ?? []);
  const named = await judge.kinds.name(causes, job.consult(), (error) =>
    tell(fileFailure(cases[0]?.file ?? '', `Some critiques are not sorted into kinds: ${reasonOf(error)}`)),
  );
  return {
    cases: cases.map((each) => ({ ...each, cause: each.cause && named(each.cause) })),
    critiques: { judge: judge.name, traces },
    usage,
  };
}

async function estimateAll(
  files: readonly OpenFile[],
  choices: CritiqueChoices,
  budget: Budget,
): Promise<CallEstimate> {
  const count = files.reduce((sum, { cases }) => sum + cases.length, 0);
  let total = { fewest: 0, most: Math.ceil(count / CRITIQUES_A_CALL) };
  for (const file of files) {
    const [{ job, records }, wanted] = [narrowed(file), new Set(file.cases.map(keyOf))];
    for await (const batch of inBatches(records(), job))
      for (const { trace } of batch.flatMap((record) => readTraces(record, job).traces))
        if (wanted.has(keyOf(trace))) total = addCalls(total, estimateFor(trace, choices, budget));
  }
  return total;
}

function narrowed({ source, cases }: OpenFile): Source {
  const records = new Set(cases.map(({ place }) => place.record));
  return { ...source, job: { ...source.job, skip: ({ index }) => !records.has(index) } };
}

function keyOf({ place }: { readonly place: RecordPlace }): string {
  return `${place.record} ${place.trace}`;
}

/** A record is read twice, and its problems are told once. */
function failureKey({ file, line, message }: Failure): string {
  return JSON.stringify([file, line, message]);
}
