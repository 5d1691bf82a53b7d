import type { Channel, Reasoning } from './trace';

/** What the model wrote in one channel, or in both, as a paragraph for each step and one for the closing answer. */
export function writtenText({ steps, answer }: Reasoning, only?: Channel): string {
  return [...steps.filter(({ call }) => !call), ...(answer ? [{ text: answer.text, channel: 'reply' }] : [])]
    .flatMap(({ text, channel }) => (only === undefined || channel === only ? text : []))
    .join('\n\n');
}
