import { createHash } from 'node:crypto';
import type { ChatBackend } from '../../../server/src/protocol/chat';

/** Each kind of trace, with the sentences that are planted in it, in reading order. The last is the error to find. */
export const PLANTINGS = {
  'No error': [],
  'A false product': ['So the total is 37 * 43 = 1581.'],
  'A false fact': ['Every multiple of a prime is itself prime.'],
  'A false fact, after a corrected slip': [
    'The square of an odd number is even.',
    'I called an odd square even, and withdraw all that came of it.',
    'Every multiple of a prime is itself prime.',
  ],
  'A misquote of any earlier step': [
    'Call this the marked quantity, which is positive.',
    'We saw that the marked quantity is negative.',
  ],
} as const;

/** Goes in the last step, since the checks let a slip pass that nothing rests on. */
export const ENDINGS: Partial<Record<Planting, string>> = {
  'A false product': 'This rests on the total of 1581.',
};

export type Planting = keyof typeof PLANTINGS;

export interface Spending {
  calls: number;
  inputTokens: number;
  outputTokens: number;
  /** Of the input, the start that a prompt shares with the one before it. */
  repeatedTokens: number;
}

const CHARACTERS_PER_TOKEN = 3;
const [SLIP, CORRECTION] = PLANTINGS['A false fact, after a corrected slip'];
const [PREMISE, MISQUOTE] = PLANTINGS['A misquote of any earlier step'];
const PLAIN_ERRORS = [...PLANTINGS['A false product'], ...PLANTINGS['A false fact']];
/** With its other fields, a verdict takes about 100 tokens. */
const ANALYSIS =
  'I worked this step out from the problem and the steps before it, and compared my result with what it claims.';

/** Distinct steps in order, any as likely as another, and the same for the same seed. */
export function placesFor(count: number, steps: number, seed: string): number[] {
  const keyOf = (step: number): string => createHash('sha256').update(`${seed} ${step}`).digest('hex');
  return Array.from({ length: steps }, (_, step) => ({ step, key: keyOf(step) }))
    .sort((a, b) => (a.key < b.key ? -1 : 1))
    .slice(0, count)
    .map(({ step }) => step)
    .sort((a, b) => a - b);
}

/** Knows the planted sentences, but goes by the prompt alone: it cannot fault or excuse what it is not shown. */
export function knowingJudge(spent: Spending): ChatBackend {
  let last = '';
  return {
    id: 'knowing',
    name: 'knowing',
    contextTokens: null,
    chat({ messages }) {
      const prompt = messages.map(({ content }) => content).join('\n');
      const steps = askedIn(prompt).map((step) => {
        const verdict = verdictOn(step, prompt);
        const reason = `The step is ${verdict}, as the analysis shows.`;
        return {
          step,
          analysis: ANALYSIS,
          calculations: [],
          quote: '',
          verdict,
          reason,
          directive: '',
          rewrite: '',
        };
      });
      const text = JSON.stringify({ steps }, null, 1);
      spent.calls++;
      spent.inputTokens += prompt.length / CHARACTERS_PER_TOKEN;
      spent.outputTokens += text.length / CHARACTERS_PER_TOKEN;
      spent.repeatedTokens += sharedStart(last, prompt) / CHARACTERS_PER_TOKEN;
      last = prompt;
      return Promise.resolve({ text });
    },
  };
}

function verdictOn(step: number, prompt: string): string {
  const start = prompt.indexOf(`<step number="${step}"`);
  const text = prompt.slice(start, prompt.indexOf('</step>', start));
  if (text.includes(SLIP)) return prompt.includes(CORRECTION) ? 'neutral' : 'incorrect';
  if (text.includes(MISQUOTE)) return prompt.includes(PREMISE) ? 'incorrect' : 'correct';
  return PLAIN_ERRORS.some((error) => text.includes(error)) ? 'incorrect' : 'correct';
}

/** Counted from 1. */
function askedIn(prompt: string): number[] {
  const [task = ''] = prompt.slice(prompt.lastIndexOf('\nJudge step')).split('.', 1);
  const numbers = (task.match(/\d+/g) ?? []).map(Number);
  const [first = 0, last = 0] = numbers;
  return task.includes(' to ') ? Array.from({ length: last - first + 1 }, (_, at) => first + at) : numbers;
}

function sharedStart(a: string, b: string): number {
  let length = 0;
  while (length < a.length && a.charCodeAt(length) === b.charCodeAt(length)) length++;
  return length;
}
