import { textOf, type MaybeValue } from '../tree/value';

/** Whether a finish reason, in any vendor's words, says that generation was stopped before its end. */
export function isCutOff(reason: MaybeValue): boolean {
  return STOPPED_EARLY.has(textOf(reason)?.toLowerCase() ?? '');
}

const STOPPED_EARLY = new Set([
  'length',
  'max_tokens',
  'max_output_tokens',
  'model_length',
  'model_context_window_exceeded',
  'incomplete',
  'content_filter',
  'safety',
  'recitation',
  'insufficient_system_resource',
]);
