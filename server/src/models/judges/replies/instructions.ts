import { slicePassage, type Passage } from '../../../core/text/passage';
import { textAt } from '../../../core/text/span';
import { isCut } from '../../../core/trace/events';
import type { Reasoning } from '../../../core/trace/trace';
import { locateQuote } from './quotes';

/** A rule of the job, in the trace's own words. */
export interface Instruction {
  readonly text: string;
  /** Null in a tool's declaration, which has no span. */
  readonly passage: Passage | null;
}

/** What models write for "empty". */
export const NO_INSTRUCTION = /^\W*(?:none|n\/?a|null|empty|no (?:rule|instruction)\b.*)?\W*$/i;

/** Among what the model had been told by this step. What a tool returned is never an instruction. */
export function locateInstruction(quote: string, reasoning: Reasoning, step: number): Instruction | null {
  let stepsBefore = 0;
  for (const event of reasoning.events) {
    if (isCut(event) && (stepsBefore += event.steps.length) > step) break;
    const span = (event.kind === 'system' || event.kind === 'user') && locateQuote(quote, event.text.text);
    if (span) return { text: textAt(event.text.text, span), passage: slicePassage(event.text, span) };
  }
  for (const { description, schema } of reasoning.tools ?? []) {
    const declared = `${description ?? ''}\n${JSON.stringify(schema)}`;
    const span = locateQuote(quote, declared);
    if (span) return { text: textAt(declared, span), passage: null };
  }
  return null;
}
