import type { Recipe } from './config';
import type { TextTokenizer } from './tokenizer';
import type { Segment } from '../activations';

export interface StepsToScore {
  readonly problem: string;
  readonly steps: readonly string[];
  /** What follows each step for a TRL model. The default is a line break. */
  readonly separator?: string;
}

/** A trace as a reward model was trained to see it. A step's score is read at its last token. */
export interface EncodedTrace {
  readonly opening: Segment;
  readonly steps: readonly Segment[];
}

/** The system prompt and the tag are those of Qwen2.5-Math-PRM's model card. */
export const QWEN_SYSTEM_PROMPT = 'Please reason step by step, and put your final answer within \\boxed{}.';
export const QWEN_STEP_TAG = '<extra_0>';

const SOLUTION_GOES_HERE = '\uFDD1solution\uFDD1';

export function encodeTrace(recipe: Recipe, tokenizer: TextTokenizer, trace: StepsToScore): EncodedTrace {
  const unixLines = (text: string): string => text.replaceAll('\r\n', '\n');
  const plain = { ...trace, problem: unixLines(trace.problem), steps: trace.steps.map(unixLines) };
  if (recipe === 'causal') throw new Error('The model has no reward head, so it cannot score.');
  return recipe === 'trl' ? encodeForTrl(tokenizer, plain) : encodeForQwen(tokenizer, plain);
}

/** As `PRMTrainer` does it: each part tokenised by itself, with nothing after the prompt. */
function encodeForTrl(tokenizer: TextTokenizer, trace: StepsToScore): EncodedTrace {
  const { problem, steps, separator = '\n' } = trace;
  const { beginToken } = tokenizer;
  const ending = tokenizer.encode(...tokenizer.withMarkers(separator));
  return {
    opening: [...(beginToken === null ? [] : [beginToken]), ...tokenizer.encode(problem)],
    steps: steps.map((step) => [...tokenizer.encode(step), ...ending]),
  };
}

/** One chat, in which the assistant's turn is the steps, each followed by the tag. */
function encodeForQwen(tokenizer: TextTokenizer, { problem, steps }: StepsToScore): EncodedTrace {
  const [tag] = tokenizer.withMarkers(QWEN_STEP_TAG);
  if (typeof tag !== 'number') throw new Error(`The tokenizer has no ${QWEN_STEP_TAG} token.`);
  const chat = tokenizer.chat(
    [
      { role: 'system', content: QWEN_SYSTEM_PROMPT },
      { role: 'user', content: problem },
      { role: 'assistant', content: SOLUTION_GOES_HERE },
    ],
    false,
  );
  const at = chat.findLastIndex((piece) => String(piece).includes(SOLUTION_GOES_HERE));
  if (at < 0) throw new Error("The chat template leaves out the assistant's turn.");
  const before = [...chat.slice(0, at), String(chat[at]).split(SOLUTION_GOES_HERE).slice(0, -1).join('')];
  // No token parts the first step from the template's text, so the two may share one.
  const [first = '', ...later] = steps;
  const alone = tokenizer.encode(...before);
  const together = tokenizer.encode(...before, first, tag);
  const shared = together.findIndex((token, index) => token !== alone[index]);
  const encoded = [together.slice(shared), ...later.map((step) => tokenizer.encode(tag, step, tag).slice(1))];
  return { opening: together.slice(0, shared), steps: encoded.slice(0, steps.length) };
}
