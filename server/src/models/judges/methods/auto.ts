import { sum } from '../../../core/statistics/statistics';
import type { Reasoning } from '../../../core/trace/trace';
import { CHARACTERS_PER_TOKEN, TOKENS_PER_FURTHER_STEP, type Budget } from '../calls/context-size';
import { materialLengths } from '../prompts/material';
import { LONGEST_HISTORY } from './history';
import type { Method } from './method';
import { whole } from './whole';
import { windows } from './windows';

/** Verdicts on more steps make a reply of over 8,000 tokens, which many models cannot write. */
const MOST_STEPS_AT_ONCE = 60;
const MOST_STEPS_OF_A_WINDOW = 32;
/** In a small context, the share of the room that a window's reply may take from its prompt. */
const REPLY_SHARE = 1 / 4;
const REPLY_PER_STEP = TOKENS_PER_FURTHER_STEP * CHARACTERS_PER_TOKEN;
/** Texts that are cut to fill the room overrun it by their tags. */
const OVERRUN_PER_STEP = 20;

/** One call if the trace and a verdict on each of its steps fit, and otherwise windows. */
export function auto(reasoning: Reasoning, { room, maxTokens = Infinity }: Budget): Method {
  const { length: count } = reasoning.steps;
  const mostVerdicts = Math.max(1, Math.floor(maxTokens / TOKENS_PER_FURTHER_STEP));
  const beside = (verdicts: number): number => room - REPLY_PER_STEP * (verdicts - 1);
  if (count <= 1 || (count <= Math.min(MOST_STEPS_AT_ONCE, mostVerdicts) && fits(reasoning, beside(count))))
    return { ...whole, question: (inquiry) => whole.question({ ...inquiry, room: beside(count) }) };
  const affordable = Math.max(1, Math.floor((room * REPLY_SHARE) / REPLY_PER_STEP));
  const size = Math.min(MOST_STEPS_OF_A_WINDOW, mostVerdicts, affordable);
  return windows(reasoning, beside(size), size);
}

function fits(reasoning: Reasoning, room: number): boolean {
  if (sum(reasoning.steps.map(({ text }) => text.length)) > LONGEST_HISTORY) return false;
  const { setting, steps } = materialLengths(reasoning, room);
  return setting + sum(steps) <= room + OVERRUN_PER_STEP * steps.length;
}
