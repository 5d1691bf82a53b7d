import { CancellationTokenSource, type Connection } from 'vscode-languageserver';
import { type ChatBackend, ChatError } from '../../../protocol/chat';
import type { Judge, RelayedCall, RelayedReply } from '../../../protocol/judging';
import { CHAT_TEXT_NOTIFICATION, type ChatText } from '../../../protocol/messages';

/** Only the client can reach the editor's own language models, so calls to them go over the connection. */
export class Relay {
  readonly #connection: Connection;
  readonly #listeners = new Map<number, (piece: string) => void>();
  #callCount = 0;

  constructor(connection: Connection) {
    this.#connection = connection;
    connection.onNotification(CHAT_TEXT_NOTIFICATION, ({ call, text }: ChatText) =>
      this.#listeners.get(call)?.(text),
    );
  }

  backend({ endpoint, model, contextTokens }: Judge): ChatBackend {
    return {
      id: `${endpoint} ${model}`,
      name: model,
      contextTokens,
      chat: async ({ messages }, { signal, onText }) => {
        const call = ++this.#callCount;
        this.#listeners.set(call, onText);
        const reply = await this.#send({ call, model, messages }, signal).finally(() =>
          this.#listeners.delete(call),
        );
        if ('fault' in reply) throw new ChatError(reply.fault, reply.message);
        return reply;
      },
    };
  }

  /** Ends with the signal, even if the model's provider ignores the cancellation. */
  #send(call: RelayedCall, signal: AbortSignal): Promise<RelayedReply> {
    return new Promise((resolve, reject) => {
      signal.throwIfAborted();
      const cancellation = new CancellationTokenSource();
      const stop = (): void => {
        cancellation.cancel();
        reject(signal.reason as Error);
      };
      signal.addEventListener('abort', stop);
      this.#connection
        .sendRequest<RelayedReply>('steplint/chat', call, cancellation.token)
        .finally(() => signal.removeEventListener('abort', stop))
        .then(resolve, reject);
    });
  }
}
