import { type CancellationToken, type Connection, LSPErrorCodes, ResponseError } from 'vscode-languageserver';
import { reasonOf } from '../../core/errors';
import type { DataFiles } from '../../features/records/data-files';
import type { PartOf, Requests } from '../../protocol/messages';
import { partSender } from '../../protocol/requesting';
import type { Checkers, Sources } from './checkers';
import type { Sessions } from './sessions';

/** What the handlers of our own requests work with. */
export interface Services extends Sources {
  readonly checkers: Checkers;
  readonly sessions: Sessions;
  readonly dataFiles: DataFiles;
}

/** How a handler tells the client of a long job. */
export interface Reporter<Part = never> {
  /** The protocol's work-done progress. Call it as often as suits: only a few calls a second are sent. */
  readonly report: (message: string, percentage?: number) => void;
  readonly sendPart: (part: Part) => void;
}

type Handler<Request extends Requests[keyof Requests]> = (
  params: Request['params'],
  signal: AbortSignal,
  reporter: Reporter<PartOf<Request>>,
) => Request['result'] extends null ? void | Promise<void> : Request['result'] | Promise<Request['result']>;

export type Answer = <Method extends keyof Requests>(
  method: Method,
  handle: Handler<Requests[Method]>,
) => void;

type Tokens = Partial<Record<'workDoneToken' | 'partialResultToken', string>>;

const REPORT_INTERVAL_MS = 200;

/** A failure reaches the client as its bare message, fit to show. `run` decides when each handler runs. */
export function answering(connection: Connection, run = (work: () => unknown): unknown => work()): Answer {
  return (method, handle) =>
    connection.onRequest(method, async (params: never, token: CancellationToken) => {
      const cancellation = new AbortController();
      // A request that was cancelled while it waited its turn gets no event.
      if (token.isCancellationRequested) cancellation.abort();
      token.onCancellationRequested(() => cancellation.abort());
      const progress = connection.window.attachWorkDoneProgress((params as Tokens).workDoneToken);
      let reportedAt = 0;
      const report: Reporter['report'] = (message, percentage) => {
        if (Date.now() - reportedAt < REPORT_INTERVAL_MS) return;
        reportedAt = Date.now();
        if (percentage === undefined) progress.report(message);
        else progress.report(percentage, message);
      };
      const sendPart = partSender(connection, params);
      progress.begin('steplint');
      try {
        return await run(() => handle(params, cancellation.signal, { report, sendPart }));
      } catch (error) {
        throw new ResponseError(LSPErrorCodes.RequestFailed, reasonOf(error));
      } finally {
        progress.done();
      }
    });
}
