import type { Inquiry, VerdictQuestion } from './method';
import { readOpinions } from '../replies/read-opinions';
import { paragraphs } from '../replies/thinking';
import { conversation, JSON_REMINDER } from '../prompts/json-question';
import { proofMaterial } from '../prompts/material';
import { arrayOf, objectOf, oneOf, TEXT, WHOLE_NUMBER, type Schema } from '../prompts/schema';

export interface Brief {
  /** The trace, and anything else to read before the task. */
  readonly material: string;
  /** How this method goes about it. */
  readonly approach: string;
  /** Fields of the reply around `steps`, which the approach explains. */
  readonly before?: Readonly<Record<string, Schema>>;
  readonly after?: Readonly<Record<string, Schema>>;
}

const MOST_CALCULATIONS = 4;

const STANDARD = `You review a language model's reasoning for the engineer who wrote its prompt.

A step is:
- incorrect if it brings in a new error: a wrong calculation, a false fact, a misread problem or a conclusion that does not follow.
- neutral if it only plans, restates, tries a candidate, backtracks, or carries an earlier error forward.
- correct if it is true and moves the work on.
Style and length are not errors.`;

/** Holds no example verdict, so that a model that repeats its instructions has given none. */
const FORMAT = `Reply with one JSON object. Its "steps" list has an entry for each step to judge, with these fields in this order:
- step: its number.
- analysis: work the step out yourself, before you decide.
- calculations: a list of up to ${MOST_CALCULATIONS} equations that your analysis rests on, in plain numbers. A calculator checks them.
- quote: the few words of the step that your decision rests on, copied exactly.
- verdict, which is one of the three words above.
- reason: one or two sentences that name those words and say why.
- directive: what to change, as an instruction. Empty if nothing.
- rewrite: the whole step as it should read. Empty unless it is incorrect.`;

const RECHECK =
  'Check your verdicts again by another route, looking for what you missed or misread. Then give the whole JSON object again, changed or not.';

const ENTRY = objectOf({
  step: WHOLE_NUMBER,
  analysis: TEXT,
  calculations: arrayOf(TEXT, MOST_CALCULATIONS),
  quote: TEXT,
  verdict: oneOf('correct', 'neutral', 'incorrect'),
  reason: TEXT,
  directive: TEXT,
  rewrite: TEXT,
});

/** The question of every method that is not tied to a trained format. */
export function verdictQuestion(inquiry: Inquiry, brief: Brief): VerdictQuestion {
  const { material, approach, before, after } = brief;
  const { steps } = inquiry;
  const numbers = steps.map((step) => step + 1);
  const asked = numbers.length === 1 ? `step ${numbers.join()}` : `steps ${numbers[0]} to ${numbers.at(-1)}`;
  const task = [material, proofMaterial(inquiry.evidence, steps), `Judge ${asked}. ${approach}`];
  return {
    steps,
    messages: conversation(paragraphs(STANDARD, FORMAT), ...task),
    schema: objectOf({ ...before, steps: arrayOf(ENTRY, steps.length, steps.length), ...after }),
    length: steps.length === 1 ? 'short' : 'long',
    wantsProbabilities: true,
    read: (reply) => readOpinions(reply, inquiry),
    reminder: JSON_REMINDER,
    recheck: RECHECK,
  };
}
