import type { Ending } from '../core/trace/trace';
import { NAMES } from './fields/names';
import type { Value } from './tree/value';

/** Whether a finish reason, in any vendor's words, says that generation was stopped before its end. */
export function isCutOff(reason: Value | undefined): boolean {
  return endsEarly(reasonText(reason) ?? '');
}

/** A record's or a message's finish reason. LangChain keeps it among the response's metadata. */
export function finishIn(holder: Value): Value {
  return holder.named(NAMES.finishReason).or(holder.at('response_metadata').named(NAMES.finishReason));
}

/** SGLang's finish reason is an object. */
export function reasonText(reason: Value | undefined): string | undefined {
  return reason?.at('type').or(reason).text;
}

export function endsEarly(reason: string): boolean {
  return LIMIT.test(reason) || INTERRUPTED.test(reason) || GEMINI_STOP.test(reason) || isBlocked(reason);
}

export function isBlocked(reason: string): boolean {
  return BLOCKED.test(reason);
}

export function endingOf(reason: string): Ending {
  return { reason, isLimit: LIMIT.test(reason) };
}

/** Such as `length`, `max_steps`, `exit_cost`, `token limit` or `model_context_window_exceeded`. */
const LIMIT =
  /^(?:finish_?reason[._])?(?:model_)?length$|(?<![a-z])(?:max(?:imum)?[_ -]?(?:output|new|tok|step|turn|iter|budget|mess)|limits?(?![a-z])|limitsexceeded|time(?:d[_ ]?)?out|exit_(?:cost|context|total_execution_time)|context[_ ]?(?:window|length)|too_many_|budget)/i;
const INTERRUPTED =
  /^(?:incomplete|in_progress|pause_turn|abort(?:ed)?|cancell?ed|interrupted|error(?:_toxic)?|failed|network_error|insufficient_system_resource|repetition|malformed_\w+|unexpected_tool_call)$/i;
const BLOCKED =
  /^(?:finish_?reason[._])?(?:content_filter(?:ed)?|refusal|guardrail_intervened|sensitive|(?:image_)?(?:safety|recitation|prohibited_content)|blocklist|spii|model_armor)$/i;
/** In lower case, `other` is what some libraries call any reason that they do not know. */
const GEMINI_STOP = /^(?:FinishReason\.)?(?:OTHER|LANGUAGE)$/;
