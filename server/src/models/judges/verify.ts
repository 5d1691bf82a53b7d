import { clipped } from '../../core/text/brief';
import { plainPassage } from '../../core/text/passage';
import { textAt, type Span } from '../../core/text/span';
import { fromTexts, rewritten } from '../../core/trace/events';
import type { Finding } from '../../core/trace/finding';
import type { Step } from '../../core/trace/trace';
import { citationsOf, type Citations } from './citations';
import type { JudgeInput } from './methods/method';
import type { Opinion } from './replies/opinion';
import { locateQuote, QUOTE_WORDS } from './replies/quotes';

/** An opinion that counts. */
export interface Vote extends Opinion {
  /** Of its quote in the step; null if it has none there. */
  readonly span: Span | null;
  readonly citations: Citations;
}

export interface DroppedVote {
  readonly step: number;
  readonly fault: 'misquotes' | 'miscalculates' | 'contradicts-proof';
  /** A sentence. */
  readonly dropped: string;
}

/** The rules that need nothing but the claim itself. */
const SELF_CONTAINED = /^false-(?:equation|inequality|number-fact|congruence)$/;
const NUMBER = /\d+(?:\.\d+)?/g;
const MOST_CALCULATIONS = 30;
const LONGEST_SHOWN_QUOTE = 80;
const MOST_WORDS_TRIED = 100;

/** Holds an opinion against the step's text and against the maths engine. */
export function verify(opinion: Opinion, input: JudgeInput): Vote | DroppedVote {
  const { reasoning, evidence } = input;
  const { step, verdict, quote } = opinion;
  const [text, problem] = [reasoning.steps[step]?.text ?? '', reasoning.problem?.text ?? ''];
  const proof = proofAgainst(step, evidence.findings);
  if (proof && verdict !== 'incorrect') {
    const dropped = `The judge called the step ${verdict}, but a check proves it wrong: ${proof.message}`;
    return { step, fault: 'contradicts-proof', dropped };
  }
  const span = quote === null ? null : locateQuote(quote, text);
  // Small models often quote the problem, or reword whole sentences a little. Neither invents anything.
  if (quote !== null && !span && !locateQuote(quote, problem) && !isReworded(quote, text)) {
    const dropped = `The judge quoted "${clipped(quote, LONGEST_SHOWN_QUOTE)}", which is not in the step.`;
    return { step, fault: 'misquotes', dropped };
  }
  const citations = citationsOf(opinion, input);
  if (typeof citations === 'string') return { step, fault: 'misquotes', dropped: citations };
  const slip = ownMiscalculation(opinion, input);
  if (slip) return { step, fault: 'miscalculates', dropped: `The judge miscalculated: ${slip.message}` };
  return { ...opinion, span, citations };
}

/** It copies as many words in a row as were asked for, and has no number that the text lacks. */
function isReworded(quote: string, text: string): boolean {
  const written = new Set(numbersIn(text));
  const words = quote.trim().split(/\s+/, MOST_WORDS_TRIED);
  const runs = words.slice(QUOTE_WORDS - 1).map((_, at) => words.slice(at, at + QUOTE_WORDS).join(' '));
  return (
    numbersIn(quote).every((number) => written.has(number)) && runs.some((run) => locateQuote(run, text))
  );
}

export function proofAgainst(step: number, findings: readonly Finding[]): Finding | undefined {
  return findings.find(({ severity, place }) => severity === 'error' && place === step);
}

/** Whether the checks find no error in a step once it is replaced. */
export function passesChecks(rewrite: string, step: number, { reasoning, check }: JudgeInput): boolean {
  const replaced: Step = { channel: 'reply', ...plainPassage(rewrite) };
  const upTo = (own: Step, index: number): Step | [] => (index < step ? own : index === step ? replaced : []);
  return !proofAgainst(step, check(rewritten(reasoning, upTo, { answer: null })).findings);
}

/** A false claim made only of one step's numbers is the judge citing the trace, unless a pass rests on it. */
function ownMiscalculation(opinion: Opinion, { reasoning, check }: JudgeInput): Finding | undefined {
  const { step, verdict, calculations, reason } = opinion;
  const texts = [reason, ...calculations.slice(0, MOST_CALCULATIONS)];
  const { findings } = check(fromTexts(null, texts));
  return findings.find(({ rule, severity, place, span }) => {
    if (severity !== 'error' || place === 'answer' || !SELF_CONTAINED.test(rule)) return false;
    if (verdict === 'correct' && place > 0) return true;
    const claimed = numbersIn(textAt(texts[place] ?? '', span));
    return !reasoning.steps.slice(0, step + 1).some(({ text }) => {
      const written = new Set(numbersIn(text));
      return claimed.every((number) => written.has(number));
    });
  });
}

function numbersIn(text: string): string[] {
  return text.replace(/(?<=\d),(?=\d{3}\b)/g, '').match(NUMBER) ?? [];
}
