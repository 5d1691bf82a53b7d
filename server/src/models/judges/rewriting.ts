import type { RewriteChoices } from '../../protocol/critique';
import type { Reasoning } from '../../core/trace/trace';
import type { Question } from './calls/question';
import type { StepCritique } from './judgement';
import type { JudgeInput } from './methods/method';
import { conversation, jsonQuestion } from './prompts/json-question';
import { proofMaterial, traceMaterial } from './prompts/material';
import { tagged } from './prompts/tags';
import { arrayOf, TEXT } from './prompts/schema';
import { textOf, textsOf } from './replies/json';
import { paragraphs } from './replies/thinking';

/** New text for a trace. */
export interface Redraft {
  /** For the step, or for it and the later steps in its channel. */
  readonly steps: readonly string[];
  /** For what follows those; null to leave it. */
  readonly closing: string | null;
}

export interface RewriteRequest extends Omit<JudgeInput, 'check'>, RewriteChoices {
  readonly critique: StepCritique | null;
  readonly room: number;
}

const MOST_ADDED_STEPS = 8;

const ROLE = `You repair a language model's reasoning. Change only what is wrong, and keep its voice, language and notation. Write as its author would have, with no mention of the repair.
Reply with one JSON object. "analysis" works out what is right. "steps" lists the new text of each step, without its number or tags.`;

const CLOSING_ROLE = '"closing" is the new text for what stands in the answer tag, in the same form.';

export function rewriteQuestion(request: RewriteRequest): Question<Redraft> {
  const { reasoning, evidence, step, extent, critique, room } = request;
  const steps = extent === 'step' ? [step] : restOfChannel(reasoning, step);
  const closing = extent === 'rest' ? closingOf(reasoning, step) : '';
  const task = paragraphs(
    traceMaterial(reasoning, { room, steps }),
    closing && tagged('answer', closing),
    proofMaterial(evidence, steps),
    critique &&
      `A reviewer says of step ${step + 1}:\n${tagged('notes', `${critique.reason}\n${critique.directive}`)}`,
    extent === 'step'
      ? `Rewrite step ${step + 1} alone, as one step.`
      : `Rewrite from step ${step + 1} to the end, so that every later step follows from the repaired one.`,
  );
  return jsonQuestion({
    steps,
    messages: conversation(closing ? `${ROLE} ${CLOSING_ROLE}` : ROLE, task),
    fields: {
      analysis: TEXT,
      steps: arrayOf(TEXT, extent === 'step' ? 1 : steps.length + MOST_ADDED_STEPS, 1),
      ...(closing && { closing: TEXT }),
    },
    length: extent === 'step' ? 'short' : 'long',
    read(fields) {
      const texts = textsOf(fields['steps']);
      const newClosing = closing ? textOf(fields['closing']) : null;
      if (texts.length === 0 || (closing && newClosing === null)) return null;
      return { steps: extent === 'step' ? [texts.join(' ')] : texts, closing: newClosing };
    },
  });
}

/** A step and those after it, up to where thinking gives way to the reply. */
export function restOfChannel({ steps }: Reasoning, first: number): number[] {
  const end = steps.findIndex(({ channel }, index) => index > first && channel !== steps[first]?.channel);
  return steps.slice(first, end < 0 ? undefined : end).map((_, position) => first + position);
}

function closingOf(reasoning: Reasoning, first: number): string {
  const later = reasoning.steps.slice(first + restOfChannel(reasoning, first).length);
  return paragraphs(...later.map(({ text }) => text), reasoning.answer?.text ?? null);
}
