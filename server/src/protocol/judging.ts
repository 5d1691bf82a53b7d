import type { ChatFault, ChatMessage, ChatReply } from './chat';
import type { Critique, CritiquedTrace, Effort, Judgement, MethodName, Usage } from './critique';
import { counted } from './figures';
import { pointsOf } from './marks';
import type { FindingReport, Position, StepReport, TraceReport } from './report';

// How the editor asks for a judge's work, and shows it.

/** Stands in an endpoint's place for the editor's own language models. */
export const EDITOR_ENDPOINT = 'vscode';

/** Stands in an endpoint's place for a model that steplint runs itself. */
export const LOCAL_ENDPOINT = 'local';

/** It holds no key: the server asks for that by endpoint, just before a call. */
export interface Judge {
  /** The address of an OpenAI-compatible server, `EDITOR_ENDPOINT` or `LOCAL_ENDPOINT`. */
  readonly endpoint: string;
  readonly model: string;
  readonly contextTokens: number | null;
  readonly maxTokens?: number;
  /** How many seconds a call may stay silent. */
  readonly timeout?: number;
}

export interface JudgeSetup extends Judge {
  readonly method: MethodName;
  readonly effort: Effort;
}

/** What the user points at: a trace, or a step of it. */
export interface Place {
  readonly uri: string;
  readonly position: Position;
}

/** A request about it is refused once the document has another version. */
export interface VersionedPlace extends Place {
  readonly version: number;
}

/** One attempt at a call to one of the editor's models. */
export interface RelayedCall {
  readonly model: string;
  readonly messages: readonly ChatMessage[];
}

export type RelayedReply = ChatReply | { readonly fault: ChatFault; readonly message: string };

const JUDGE_RULE = 'judged-wrong';

export function isServed({ endpoint }: Judge): boolean {
  return endpoint !== EDITOR_ENDPOINT && endpoint !== LOCAL_ENDPOINT;
}

export function isCritiqued(trace: TraceReport): trace is CritiquedTrace {
  return 'review' in trace;
}

/** Null where the judge was not asked. */
export function judgementAt(trace: TraceReport, step: number): Judgement | null {
  const judgement = isCritiqued(trace) ? trace.steps[step] : undefined;
  return judgement && judgement.unjudged?.kind !== 'not-asked' ? judgement : null;
}

/** Such a finding only repeats its step's critique. */
export function isFromJudge({ rule }: FindingReport): boolean {
  return rule === JUDGE_RULE;
}

/** A call is not rewritten: its result would no longer be its own. */
export function deservesRewrite(
  { label, correctedBy, call }: StepReport,
  judgement: Judgement | null,
): boolean {
  if (call) return false;
  return (label === 'incorrect' && correctedBy === null) || judgement?.critique?.verdict === 'incorrect';
}

/** Null for a lone vote without token probabilities, whose number would tell nothing. */
export function chanceText({ basis, probability, votes }: Critique): string | null {
  if (basis === 'votes' && votes.correct + votes.neutral + votes.incorrect <= 1) return null;
  return `${pointsOf(probability)} in 100 sound, by its ${basis}`;
}

/** How many traces of a run have a judge's critique among their evidence. */
export interface CritiquesUsed {
  readonly judge: string;
  readonly traces: number;
}

/** Null where no judge's critiques were looked for. */
export function critiquesText(used: CritiquesUsed | null): string | null {
  if (used === null) return null;
  return used.traces === 0
    ? `No critique by ${used.judge} is known for these traces, so the checks and the scorer decide.`
    : `The known critiques by ${used.judge} are used for ${counted(used.traces, 'trace')}.`;
}

/** Such as "3 calls · 300 tokens in, 60 out · 1 reply from the cache". */
export function usageText({ calls, cached, inputTokens, outputTokens }: Usage): string {
  const tokens = `${counted(inputTokens, 'token')} in, ${outputTokens.toLocaleString('en')} out`;
  return [
    calls > 0 && counted(calls, 'call'),
    inputTokens + outputTokens > 0 && tokens,
    cached > 0 && `${counted(cached, 'reply', 'replies')} from the cache`,
  ]
    .filter(Boolean)
    .join(' · ');
}
