import type { ChatMessage, ChatReply } from '../../../protocol/chat';
import type { Inquiry, Method } from './method';
import { lengthOf } from '../calls/context-size';
import { defused } from '../prompts/tags';
import type { ParsedReply } from '../replies/opinion';
import { parsedReplyOf, readOpinions } from '../replies/read-opinions';
import { descriptionOf } from '../replies/prose-opinions';
import { echoTest } from '../replies/quotes';
import { paragraphs, splitThinking } from '../replies/thinking';
import { marksIn } from '../replies/verdict-words';

/** This sentence, the prefilled words and the layout of the turns are those that GenPRM was trained on (RyanLiu112/GenPRM, MIT). */
const SYSTEM =
  'You are a math teacher. Your task is to review and critique the paragraphs in solution step by step.';
const TEMPERATURE = 0.6;
/** Goes from the analysis straight to the verdict, as its authors do when they run no code. */
const CLOSING = { at: '</analyze>', text: '\n<output>\n**Judgement**: $\\boxed', end: '</output>' };

const OUTPUT = '<output>';
const AFTER_ANALYSIS = /<\/analyze>|<verify>|<output>|```python/;
const ANALYSIS_OPENING = /^(?:<analyze>\s*)?(?:Let's analyze the paragraph \d+ step by step:)?/i;

/** The Python in its `<verify>` block is never run. Our maths engine checks its analysis instead. */
export const genprm: Method = {
  groups: ({ steps }) => steps.map((_, index) => [index]),
  isSequential: true,
  question(inquiry) {
    const [step = 0] = inquiry.steps;
    const withReplies = turnsThrough(step, inquiry);
    const fits = lengthOf(withReplies) <= inquiry.room;
    return {
      steps: inquiry.steps,
      messages: fits ? withReplies : turnsThrough(step, { ...inquiry, earlierReplies: new Map() }),
      prefill: {
        opening: `<analyze>\nLet's analyze the Paragraph ${step + 1} step by step: `,
        closing: CLOSING,
      },
      schema: null,
      length: 'short',
      temperature: TEMPERATURE,
      wantsProbabilities: true,
      read: (reply) => readJudgement(reply, inquiry),
      reminder: null,
      recheck: `Check the same paragraph again:\n\n${defused(inquiry.reasoning.steps[step]?.text ?? '')}`,
    };
  },
};

/** As in its authors' examples, a step that was not critiqued is followed by an empty turn. */
function turnsThrough(last: number, { reasoning, earlierReplies }: Inquiry): ChatMessage[] {
  const question = `Question: ${defused(reasoning.problem?.text ?? '')}\n\n`;
  const turns = reasoning.steps.slice(0, last + 1).flatMap(({ text }, index): ChatMessage[] => [
    { role: 'user', content: (index === 0 ? question : '') + defused(text) },
    { role: 'assistant', content: earlierReplies.get(index) ?? '' },
  ]);
  return [{ role: 'system', content: SYSTEM }, ...turns.slice(0, -1)];
}

function readJudgement(reply: ChatReply, inquiry: Inquiry): ParsedReply | null {
  const { thinking, answer } = splitThinking(reply);
  const outputAt = answer.indexOf(OUTPUT);
  if (outputAt < 0) return AFTER_ANALYSIS.test(answer) ? null : readOpinions(reply, inquiry);
  const output = answer.slice(outputAt);
  const analysis = (answer.split(AFTER_ANALYSIS, 1)[0] ?? '').trim().replace(ANALYSIS_OPENING, '');
  const description = { ...descriptionOf(analysis), reasoning: paragraphs(thinking, analysis), step: null };
  const written = marksIn(output, echoTest(inquiry.reasoning)).map((mark) => ({ ...mark, ...description }));
  return parsedReplyOf(written, { ...reply, text: output }, inquiry);
}
