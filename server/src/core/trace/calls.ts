import type { StepKind } from '../../protocol/vocabulary';
import { plainPassage, type Passage } from '../text/passage';
import type { Json, Reasoning, Step, ToolCall } from './trace';

export interface CallStep {
  /** Its index among the steps. */
  readonly step: number;
  readonly call: ToolCall;
  readonly text: Passage;
}

export function kindOf({ channel, call }: Step): StepKind {
  return call ? 'tool-call' : channel;
}

/** From the events, which keep a call's text even where its step has been blanked. */
export function callsOf({ events }: Reasoning): CallStep[] {
  return events
    .flatMap((event) => ('steps' in event ? event.steps : []))
    .flatMap((text, step) => (text.call ? { step, call: text.call, text } : []));
}

/** Undefined if they are not JSON. A call without any has an empty object. */
export function argumentsOf({
  arguments: given,
  isFreeText,
}: Pick<ToolCall, 'arguments' | 'isFreeText'>): Json | undefined {
  if (!given?.text.trim()) return {};
  try {
    return isFreeText ? undefined : (JSON.parse(given.text) as Json);
  } catch {
    return undefined;
  }
}

/** For what reads prose and maths. A call keeps its place among the steps, but has no text. */
export function withBlankCall(step: Step): Step {
  return step.call ? { ...step, ...plainPassage('') } : step;
}
