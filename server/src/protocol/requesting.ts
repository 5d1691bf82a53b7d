import { CancellationToken, type Disposable, ProgressType } from 'vscode-jsonrpc';

/** Either end of the connection. */
interface Peer {
  sendRequest<Result>(method: string, params: unknown, token: CancellationToken): Promise<Result>;
  onProgress<Value>(type: ProgressType<Value>, token: string, listener: (value: Value) => void): Disposable;
  sendProgress(type: ProgressType<unknown>, token: string, value: unknown): Promise<void>;
}

/** What the protocol's work-done progress says. */
export interface WorkDone {
  readonly message?: string;
  readonly percentage?: number;
}

/** How the sender of a long request follows it and cancels it. */
export interface Watcher<Part = never> {
  readonly token?: CancellationToken;
  readonly onProgress?: (progress: WorkDone) => void;
  /** Gets the protocol's partial results. */
  readonly onPart?: (part: Part) => void;
}

export async function request<Result, Part>(
  peer: Peer,
  method: string,
  params: object,
  { token = CancellationToken.None, onProgress, onPart }: Watcher<Part> = {},
): Promise<Result> {
  const listeners: Disposable[] = [];
  const tokenFor = (listener: (value: never) => void): string => {
    const name = crypto.randomUUID();
    listeners.push(peer.onProgress(new ProgressType<never>(), name, listener));
    return name;
  };
  const tokens = {
    workDoneToken: onProgress && tokenFor(onProgress),
    partialResultToken: onPart && tokenFor(onPart),
  };
  try {
    return await peer.sendRequest(method, { ...params, ...tokens }, token);
  } finally {
    for (const listener of listeners) listener.dispose();
  }
}

/** Sends partial results of the request that has these parameters, if its sender listens. */
export function partSender(peer: Peer, params: { partialResultToken?: string }): (part: unknown) => void {
  const token = params.partialResultToken;
  return (part) => void (token && peer.sendProgress(new ProgressType(), token, part));
}
