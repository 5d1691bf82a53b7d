import type { Inquiry, VerdictQuestion } from './method';
import { readOpinions } from '../replies/read-opinions';
import { conversation, JSON_REMINDER } from '../prompts/json-question';
import { proofMaterial } from '../prompts/material';
import { arrayOf, objectOf, type Schema } from '../prompts/schema';
import { standardFor } from '../prompts/standards';

export interface Brief {
  /** The trace, and anything else to read before the task. */
  readonly material: string;
  /** How this method goes about it. */
  readonly approach: string;
  /** Fields of the reply around `steps`, which the approach explains. */
  readonly before?: Readonly<Record<string, Schema>>;
  readonly after?: Readonly<Record<string, Schema>>;
}

const RECHECK =
  'Check your verdicts again by another route, looking for what you missed or misread. Then give the whole JSON object again, changed or not.';

/** The question of every method that is not tied to a trained format. */
export function verdictQuestion(inquiry: Inquiry, brief: Brief): VerdictQuestion {
  const { material, approach, before, after } = brief;
  const { steps } = inquiry;
  const { role, entry } = standardFor(inquiry.reasoning);
  const task = [material, proofMaterial(inquiry.evidence, steps), `Judge ${named(steps)}. ${approach}`];
  return {
    steps,
    messages: conversation(role, ...task),
    schema: objectOf({ ...before, steps: arrayOf(entry, steps.length, steps.length), ...after }),
    length: steps.length === 1 ? 'short' : 'long',
    wantsProbabilities: true,
    read: (reply) => readOpinions(reply, inquiry),
    reminder: JSON_REMINDER,
    recheck: RECHECK,
  };
}

/** Such as "step 3", "steps 3 to 9" or "steps 3, 7, 9". */
export function named(steps: readonly number[]): string {
  const numbers = steps.map((step) => step + 1);
  const [first = 0, last = first] = [numbers[0], numbers.at(-1)];
  if (numbers.length === 1) return `step ${first}`;
  return last - first < numbers.length ? `steps ${first} to ${last}` : `steps ${numbers.join(', ')}`;
}
