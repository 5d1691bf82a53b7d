import { reasonOf } from '../../core/errors';
import { eitherSignal } from '../../core/signals';
import { vllmScorer, type VllmOptions } from '../../models/scorers/vllm';
import type { ChatBackend, ChatRequest } from '../../protocol/chat';
import type { ConnectionTest } from '../../protocol/endpoints';
import type { Engine } from './engine';

/** A local server may have to load the model first. */
const TIMEOUT_SECONDS = 60;

const GREETING: ChatRequest = {
  messages: [{ role: 'user', content: 'Reply with the word "ready".' }],
  maxTokens: 16,
  temperature: 0,
  seed: 0,
  wantsProbabilities: false,
  schema: null,
};

const SAMPLE = JSON.stringify({ problem: 'What is 2 + 3?', steps: ['We add.', '2 + 3 = 5.'] });

/** Has a vLLM server score a made-up trace. */
export async function testScorer(
  engine: Engine,
  options: VllmOptions,
  signal?: AbortSignal,
): Promise<ConnectionTest> {
  const scorer = vllmScorer({ ...options, timeoutMs: 1000 * TIMEOUT_SECONDS });
  const [failure] = (await engine.checkText(SAMPLE, { name: 'sample.jsonl', scorer, signal })).problems;
  return { works: !failure, message: failure?.message ?? `${options.model} scored a sample trace.` };
}

/** Makes one tiny call, which holds no text of any trace. Never rejects. */
export async function testConnection(backend: ChatBackend, signal?: AbortSignal): Promise<ConnectionTest> {
  const deadline = AbortSignal.timeout(1000 * TIMEOUT_SECONDS);
  const began = Date.now();
  try {
    await backend.chat(GREETING, { signal: eitherSignal(deadline, signal), onText: () => {} });
    const seconds = ((Date.now() - began) / 1000).toFixed(1);
    return { works: true, message: `${backend.name} answered in ${seconds} s.` };
  } catch (error) {
    const silence = `${backend.name} did not answer within ${TIMEOUT_SECONDS} s.`;
    return { works: false, message: deadline.aborted ? silence : reasonOf(error) };
  }
}
