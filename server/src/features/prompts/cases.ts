import type { Analysis } from '../../analysis/analysis';
import type { Examined } from '../../analysis/examine';
import type { Files } from '../../analysis/input';
import type { CheckOptions, Job } from '../../analysis/job';
import type { Judge } from '../../analysis/judge';
import { knownCritique } from '../../analysis/known-critiques';
import { failureOn, inBatches } from '../../analysis/read';
import { reportTrace } from '../../analysis/report';
import { causeOf } from '../../analysis/runs/cause';
import { givenId, sampleDigest } from '../../core/trace/identity';
import type { Trace } from '../../core/trace/trace';
import { NOTES } from '../../formats/draft';
import { isUnreadNote } from '../../formats/fields/unread';
import type { ChatTool } from '../../protocol/chat';
import { counted } from '../../protocol/figures';
import type { RunPrompt } from '../../protocol/prompts';
import type { Failure, TraceReport } from '../../protocol/report';
import { opening, turnOf, type Conversation } from '../../analysis/conversation';
import { factsOf } from './record';
import { needsReplay, stepToReplay, type ReplayedStep } from './replay';
import { PromptTally } from './run-prompt';
import { declared, SeenTools } from './tools';

export type Reading = Pick<
  CheckOptions,
  'map' | 'force' | 'scorer' | 'critiquesBy' | 'inBackground' | 'signal'
>;

/** A trace as something to run again. Only `conversation` and `tools` are ever sent. */
export interface Case extends Pick<
  TraceReport,
  'file' | 'id' | 'place' | 'problem' | 'contextDigest' | 'taskId' | 'taskScope'
> {
  readonly line: number;
  readonly digest: string;
  readonly hasFailed: boolean;
  /** Its reference was enough to tell whether its answer was right. */
  readonly isGradable: boolean;
  readonly references: readonly string[];
  readonly conversation: Conversation;
  readonly tools?: readonly ChatTool[];
  /** Null where the whole answer is written anew. */
  readonly replay: ReplayedStep | null;
  /** The fields that its new record keeps. */
  readonly facts: object;
  /** With its workspace's settings, by which a new answer is graded. */
  readonly job: Job;
}

export interface Run extends RunPrompt {
  readonly cases: readonly Case[];
  /** Chosen or not. */
  readonly traceCount: number;
  readonly notes: readonly string[];
  readonly problems: readonly Failure[];
}

/** Says whether a trace is wanted. */
export type Chooser = (trace: Pick<Case, 'id' | 'digest' | 'hasFailed'> & { isReplay: boolean }) => boolean;

export async function readRun(
  analysis: Analysis,
  files: Files,
  reading: Reading,
  isChosen: Chooser,
): Promise<Run> {
  const [cases, problems]: [Case[], Failure[]] = [[], []];
  const [prompts, seen] = [new PromptTally(), new SeenTools()];
  let traceCount = 0;
  let unread: string | undefined;
  for await (const found of examinedIn(analysis, files, reading, (failure) => problems.push(failure))) {
    const { trace, job } = found;
    traceCount++;
    seen.add(trace);
    const plain = reportTrace(found);
    const method = await job.critiquesBy?.methodUsedOn(plain);
    const report = (method && (await knownCritique(found, method))) ?? plain;
    const tried = caseOf(found, report);
    if (!isChosen({ ...tried, isReplay: tried.replay !== null })) continue;
    const obstacle = obstacleIn(trace, tried);
    if (obstacle !== null) problems.push(failureOn(found, `It cannot be run again: ${obstacle}.`));
    else {
      cases.push(tried);
      prompts.add(trace);
      unread ??= trace.notes.find(isUnreadNote);
    }
  }
  const [guessed, { prompt, variants }] = [seen.list(), prompts.result()];
  const lacksTools = ({ replay, tools }: Case): boolean => replay !== null && !tools && guessed.length > 0;
  const notes = [
    unread,
    variants > 1 && `The traces have ${variants} different system prompts, and one takes the place of all.`,
    cases.some(lacksTools) &&
      `The log declares no tools, so the model is offered the ${counted(guessed.length, 'tool')} that it called, without descriptions.`,
  ];
  return {
    cases: cases.map((each) => (lacksTools(each) ? { ...each, tools: guessed } : each)),
    ...{ prompt, variants, traceCount, problems },
    notes: notes.filter((note) => typeof note === 'string'),
  };
}

async function* examinedIn(
  analysis: Analysis,
  files: Files,
  reading: Reading,
  onFailure: (failure: Failure) => void,
): AsyncGenerator<Examined> {
  for await (const { job, failures, records } of analysis.openAll(files, reading)) {
    failures.forEach(onFailure);
    for await (const batch of inBatches(records(), job))
      for (const read of await analysis.store.examine(batch, job)) {
        read.failures.forEach(onFailure);
        yield* read.traces;
      }
  }
}

function caseOf({ trace, record, job, verdict }: Examined, report: TraceReport): Case {
  const { file, id, place, problem, contextDigest, taskId, taskScope } = report;
  const [cause, checked] = [causeOf(report), { ...trace, toolSettings: job.tools }];
  const replay = needsReplay(trace) ? stepToReplay(checked, cause) : null;
  return {
    ...{ file, id, place, problem, contextDigest, taskId, taskScope, replay, job },
    line: report.range.start.line,
    digest: sampleDigest(report),
    hasFailed: cause !== null,
    isGradable: verdict.reference !== null && verdict.outcome !== 'unknown' && !verdict.isGraded,
    references: trace.references,
    conversation: replay ? turnOf(trace, replay.step).history : opening(trace),
    tools: trace.tools && declared(trace.tools),
    facts: { id: givenId(report) ?? id, ...factsOf(trace, record) },
  };
}

function obstacleIn({ problem, notes }: Trace, { conversation }: Case): string | null {
  if (!problem) return 'its problem is missing';
  if (notes.includes(NOTES.attachment)) return 'it holds an image or another attachment';
  return conversation.turns.length === 0 ? 'nothing was said before its step' : null;
}

/** Throws, with the likeliest reason, unless there is something that the policy can run. */
export function requireCases(
  { cases, problems }: Run,
  policy: Judge,
  otherwise = 'There is no trace to run again.',
): void {
  const [first] = problems;
  if (cases.length === 0) throw new Error(first ? `${first.file}: ${first.message}` : otherwise);
  const usesTools = ({ tools }: Case): boolean => tools !== undefined;
  if (!policy.takesTools && cases.some(usesTools))
    throw new Error(
      `${policy.name} cannot be given tools here. For an agent's run, name a model on a server.`,
    );
}
