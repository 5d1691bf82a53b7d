import { createRequire } from 'node:module';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { bestSeconds, enter, peakBytes } from './contest';

/** What we use of node-llama-cpp, which is no dependency of ours and so brings no types. */
interface NodeLlamaCpp {
  getLlama(options: object): Promise<{
    loadModel(
      options: object,
    ): Promise<{ createContext(options: object): Promise<{ getSequence(): Sequence }> }>;
  }>;
}

interface Sequence {
  clearHistory(): Promise<void>;
  evaluate(tokens: number[], options: object): AsyncGenerator<number>;
}

enter(async ({ threads, rounds, prompt, newTokens, gguf, peers }) => {
  const entry = createRequire(path.join(peers, 'package.json')).resolve('node-llama-cpp');
  const library = (await import(pathToFileURL(entry).href)) as NodeLlamaCpp;
  const llama = await library.getLlama({
    gpu: false,
    build: 'never',
    skipDownload: true,
    maxThreads: threads,
  });
  const model = await llama.loadModel({ modelPath: gguf });
  const sequence = (await model.createContext({ contextSize: 1024, threads })).getSequence();
  let tokens: AsyncGenerator<number> | undefined;
  const forget = async (): Promise<void> => {
    await tokens?.return(undefined);
    await sequence.clearHistory();
  };
  const prefill = (): Promise<unknown> => {
    tokens = sequence.evaluate(prompt, { temperature: 0, yieldEogToken: true });
    return tokens.next();
  };

  const prefillSeconds = await bestSeconds(rounds, forget, prefill);
  const decodeSeconds = await bestSeconds(
    rounds,
    () => forget().then(prefill),
    async () => {
      for (let token = 0; token < newTokens; token++) {
        if ((await tokens?.next())?.done) throw new Error('llama.cpp stopped early.');
      }
    },
  );
  return { prefillSeconds, decodeSeconds, peakBytes: peakBytes() };
});
