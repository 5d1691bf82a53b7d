import { type Connection, LSPErrorCodes, ResponseError } from 'vscode-languageserver';
import type { Requests } from '../protocol/messages';
import { reasonOf } from '../runtime/reason';

type Result<Method extends keyof Requests> = Requests[Method]['result'];

/** Answers one of our own requests. A failure reaches the client as its bare message, fit to show. */
export function answer<Method extends keyof Requests>(
  connection: Connection,
  method: Method,
  handle: (params: Requests[Method]['params']) => Result<Method> | Promise<Result<Method>>,
): void {
  connection.onRequest(method, async (params: Requests[Method]['params']) => {
    try {
      return await handle(params);
    } catch (error) {
      throw new ResponseError(LSPErrorCodes.RequestFailed, reasonOf(error));
    }
  });
}
