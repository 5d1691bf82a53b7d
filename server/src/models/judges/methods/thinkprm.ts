import type { ChatReply } from '../../../protocol/chat';
import type { Reasoning } from '../../../core/trace/trace';
import { allStepsTogether, type Inquiry, type Method } from './method';
import { defused } from '../prompts/tags';
import type { ParsedReply } from '../replies/opinion';
import { parsedReplyOf } from '../replies/read-opinions';
import { proseOpinions } from '../replies/prose-opinions';
import { echoTest } from '../replies/quotes';
import { paragraphs, splitThinking } from '../replies/thinking';

/** These words, their layout, the opening and the re-check phrase are ThinkPRM's own (mukhal/ThinkPRM, MIT). */
const LEAD_IN = 'You are given a math problem and a proposed step-by-step solution:';
const INSTRUCTION =
  'Review and critique each step in the proposed solution to determine whether each step is correct. If the solution is incomplete, only verify the provided steps.';
const OPENING = "<think>\nLet's verify step by step:";
const RECHECK = "Let's verify again";
const TEMPERATURE = 0.7;

const CLOSING_QUESTION = /Is the solution correct\?.*/gi;
const OWN_HEADING = /^Step \d+: */i;
const INNER_HEADING = /^(Step \d+):/gim;

export const thinkprm: Method = {
  groups: allStepsTogether,
  question: (inquiry) => ({
    steps: inquiry.steps,
    messages: [{ role: 'user', content: promptFor(inquiry.reasoning) }],
    prefill: { opening: OPENING },
    schema: null,
    length: 'long',
    temperature: TEMPERATURE,
    wantsProbabilities: true,
    read: (reply) => readChain(reply, inquiry),
    reminder: null,
    recheck: RECHECK,
  }),
};

function promptFor({ problem, steps }: Reasoning): string {
  const solution = steps.map(
    ({ text }, index) => `Step ${index + 1}: ${inert(text.replace(OWN_HEADING, ''))}`,
  );
  const parts = [LEAD_IN, '[Math Problem]', inert(problem?.text ?? ''), '[Solution]', solution.join('\n')];
  return [...parts, INSTRUCTION].join('\n\n');
}

/** The format parts steps by a heading alone, so no text may bring its own. */
function inert(text: string): string {
  return defused(text).replace(INNER_HEADING, '($1)');
}

/** The model boxes its verdicts while it thinks. Its closing Yes or No is on the whole solution, not on a step. */
function readChain(reply: ChatReply, inquiry: Inquiry): ParsedReply | null {
  const { thinking, answer } = splitThinking(reply);
  const chain = paragraphs(thinking, answer).replace(CLOSING_QUESTION, (words) => ' '.repeat(words.length));
  const written = proseOpinions(chain, echoTest(inquiry.reasoning));
  return parsedReplyOf(written, { ...reply, text: paragraphs(thinking, answer) }, inquiry);
}
