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
export function callsOf({ events }: Pick<Reasoning, 'events'>): CallStep[] {
  return events
    .flatMap((event) => ('steps' in event ? event.steps : []))
    .flatMap((text, step) => (text.call ? { step, call: text.call, text } : []));
}

/** Undefined if they are not JSON, or nest too deep to walk. A call without any has an empty object. */
export function argumentsOf({
  arguments: given,
  isFreeText,
}: Pick<ToolCall, 'arguments' | 'isFreeText'>): Json | undefined {
  if (!given?.text.trim()) return {};
  try {
    const value = isFreeText ? undefined : (JSON.parse(given.text) as Json);
    return isDeeperThan(DEEPEST_ARGUMENTS, value) ? undefined : value;
  } catch {
    return undefined;
  }
}

/** For what reads prose and maths. A call keeps its place among the steps, but has no text. */
export function withBlankCall(step: Step): Step {
  return step.call ? { ...step, ...plainPassage('') } : step;
}

const DEEPEST_ARGUMENTS = 200;

function isDeeperThan(levels: number, value: Json | undefined): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return levels === 0 || Object.values(value).some((inner) => isDeeperThan(levels - 1, inner));
}
