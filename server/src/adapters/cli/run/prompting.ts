import { stat } from 'node:fs/promises';
import { readFailure, startOfText } from '../../../formats/files/file-bytes';
import { counted } from '../../../protocol/figures';
import { estimateText } from '../../../protocol/prompt-text';
import type { Following } from '../../../features/prompts/sampler';
import { tell } from '../terminal/output';
import { progressLine } from '../terminal/progress';
import { failures } from './failures';
import { abortOnInterrupt } from './interrupt';
import { requireConsent, retryTeller, type ConsentFlags } from './judging';

/** No model reads more, so it is some other file. */
const LARGEST_PROMPT_BYTES = 4 * 2 ** 20;

/** The same prompt however an editor saved it. */
export async function readPrompt(file: string): Promise<string> {
  const fail = (cause: string): never => {
    throw new Error(`${file}: ${cause}`);
  };
  const read = Promise.all([stat(file), startOfText(file, LARGEST_PROMPT_BYTES)]);
  const [{ size }, text] = await read.catch((error: unknown) => fail(readFailure(error)));
  if (size > LARGEST_PROMPT_BYTES) fail('A prompt may have up to 4 MB.');
  if (/[\0\ufffd]/.test(text)) fail('This is not plain text in a known encoding. Save it as UTF-8.');
  return text.replace(/\r\n?/g, '\n').trim() || fail('The prompt is empty.');
}

/** States the cost and asks if it must, then shows the progress. */
export function following(flags: ConsentFlags, who: string): Following {
  const cancellation = new AbortController();
  const show = progressLine();
  return {
    signal: cancellation.signal,
    async beforeCalls(estimate) {
      const cost = estimateText(estimate, who);
      estimate.notes.forEach(tell);
      await requireConsent(estimate, flags, cost);
      tell(cost);
      abortOnInterrupt(cancellation);
    },
    onProgress: ({ stage, done, total }) =>
      show(`${stage}: ${done} of up to ${counted(total, 'call')}`, done / total),
    onEvent: retryTeller(),
    onProblem: failures.add,
  };
}
