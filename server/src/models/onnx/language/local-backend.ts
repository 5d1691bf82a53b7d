import { ChatError, type ChatBackend } from '../../../protocol/chat';
import { withPrefill } from '../../chat/prefill';
import { readModelManifest } from '../convert/manifest';
import { reasonOf } from '../../../core/errors';
import type { LanguageModelClient } from './client';
import { PROMPT_TOO_LONG } from './generate';

export interface LocalJudge {
  readonly id: string;
  readonly name: string;
  /** The converted model. */
  readonly folder: string;
}

/** A causal model on this machine as a judge. It is asked for a schema's shape, but not held to it. */
export async function localBackend(
  client: LanguageModelClient,
  { id, name, folder }: LocalJudge,
): Promise<ChatBackend> {
  const { contextTokens } = await readModelManifest(folder);
  return {
    id,
    name,
    contextTokens,
    async chat(request, options) {
      try {
        return await withPrefill(request, (begun) => client.generate(folder, begun, options));
      } catch (error) {
        options.signal.throwIfAborted();
        // Trying again would only load the model again, to the same end.
        const fault = (error as NodeJS.ErrnoException).code === PROMPT_TOO_LONG ? 'overlong' : 'refused';
        throw new ChatError(fault, reasonOf(error));
      }
    },
  };
}
