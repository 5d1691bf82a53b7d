import { slicePassage, type Passage } from '../../core/text/passage';
import { brief } from '../../core/text/brief';
import { textAt } from '../../core/text/span';
import { isCut } from '../../core/trace/events';
import { passagesOf } from '../../core/trace/passages';
import type { Reasoning } from '../../core/trace/trace';
import { isRun } from '../../core/trace/turns';
import type { JudgeInput } from './methods/method';
import type { Opinion } from './replies/opinion';
import { locateQuote } from './replies/quotes';

/** Words that a judge quoted from what the model was given, as the trace has them. */
export interface Citation {
  readonly text: string;
  /** Null in a tool's declaration, which has no span. */
  readonly passage: Passage | null;
}

export interface Citations {
  /** The rule of the job that the step breaks. */
  readonly instruction: Citation | null;
  /** The passage that the verdict relies on. */
  readonly source: Citation | null;
}

/** What models write for "empty". */
const NOTHING = /^\W*(?:none|n\/?a|null|empty|no (?:rule|instruction|passage|source)\b.*)?\W*$/i;

/** A letter or two stand in any text, so finding them verifies nothing. */
const SAYS_ENOUGH = /(?:[\p{L}\d][^\p{L}\d]*){3}/u;

/** Finds an opinion's quotations in the trace, or says in a sentence what is wrong with them. */
export function citationsOf(opinion: Opinion, { reasoning, evidence }: JudgeInput): Citations | string {
  const { step, verdict } = opinion;
  const given = (quote?: string | null): string | null =>
    quote && SAYS_ENOUGH.test(quote) && !NOTHING.test(quote) ? quote : null;
  const [rule, words] = [verdict === 'incorrect' ? given(opinion.instruction) : null, given(opinion.source)];
  const instruction = rule === null ? null : instructionAt(rule, reasoning, step);
  if (rule !== null && !instruction)
    return `The judge quoted the instruction "${brief(rule)}", which the model had not been given.`;
  const source = words === null ? null : firstIn(passagesOf(reasoning), words);
  if (words !== null && !source) return `The judge quoted "${brief(words)}", which is in no passage.`;
  const needsSource =
    opinion.source !== undefined && evidence.support?.get(step)?.claimsNothing === false && !isRun(reasoning);
  return needsSource && verdict === 'correct' && !source
    ? 'The judge passed the sentence, but quoted no passage that supports it.'
    : { instruction, source };
}

/** Among what the model had been told by this step. What a tool returned is never an instruction. */
function instructionAt(quote: string, { events, tools = [] }: Reasoning, step: number): Citation | null {
  const told: Passage[] = [];
  let stepsBefore = 0;
  for (const event of events) {
    if (isCut(event) && (stepsBefore += event.steps.length) > step) break;
    if (event.kind === 'system' || event.kind === 'user') told.push(event.text);
  }
  const declared = tools
    .map(({ description, schema }) => `${description ?? ''}\n${JSON.stringify(schema)}`)
    .join('\n');
  const span = locateQuote(quote, declared);
  return firstIn(told, quote) ?? (span && { text: textAt(declared, span), passage: null });
}

function firstIn(texts: readonly Passage[], quote: string): Citation | null {
  for (const each of texts) {
    const span = locateQuote(quote, each.text);
    if (span) return { text: textAt(each.text, span), passage: slicePassage(each, span) };
  }
  return null;
}
