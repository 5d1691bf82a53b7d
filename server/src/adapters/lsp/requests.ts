import { type CancellationToken, type Connection, LSPErrorCodes, ResponseError } from 'vscode-languageserver';
import type { Requests } from '../../protocol/messages';
import { reasonOf } from '../../core/errors';
import type { Scheduler } from '../../analysis/scheduler';

type Result<Method extends keyof Requests> = Requests[Method]['result'];

/** Answers one of our own requests. */
export type Answer = <Method extends keyof Requests>(
  method: Method,
  handle: (
    params: Requests[Method]['params'],
    signal: AbortSignal,
  ) => Result<Method> | Promise<Result<Method>>,
) => void;

/** A failure reaches the client as its bare message, fit to show. With a scheduler, long checks give way to it. */
export function answering(connection: Connection, scheduler?: Scheduler): Answer {
  return (method, handle) => {
    connection.onRequest(method, async (params: Parameters<typeof handle>[0], token: CancellationToken) => {
      const cancellation = new AbortController();
      token.onCancellationRequested(() => cancellation.abort());
      const work = (): ReturnType<typeof handle> => handle(params, cancellation.signal);
      try {
        return await (scheduler ? scheduler.urgently(work) : work());
      } catch (error) {
        throw new ResponseError(LSPErrorCodes.RequestFailed, reasonOf(error));
      }
    });
  };
}
