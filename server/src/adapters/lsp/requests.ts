import { type CancellationToken, type Connection, LSPErrorCodes, ResponseError } from 'vscode-languageserver';
import type { Requests } from '../../protocol/messages';
import { reasonOf } from '../../core/errors';
import type { Foreground } from './foreground';

type Result<Method extends keyof Requests> = Requests[Method]['result'];

/** Answers one of our own requests. */
export type Answer = <Method extends keyof Requests>(
  method: Method,
  handle: (
    params: Requests[Method]['params'],
    signal: AbortSignal,
  ) => Result<Method> | Promise<Result<Method>>,
) => void;

/** A failure reaches the client as its bare message, fit to show. Without a foreground, long checks go on meanwhile. */
export function answering(connection: Connection, foreground?: Foreground): Answer {
  return (method, handle) => {
    connection.onRequest(method, async (params: Parameters<typeof handle>[0], token: CancellationToken) => {
      const cancellation = new AbortController();
      token.onCancellationRequested(() => cancellation.abort());
      const work = (): ReturnType<typeof handle> => handle(params, cancellation.signal);
      try {
        return await (foreground ? foreground.run(work) : work());
      } catch (error) {
        throw new ResponseError(LSPErrorCodes.RequestFailed, reasonOf(error));
      }
    });
  };
}
