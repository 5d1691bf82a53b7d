export interface Host<ToPage, FromPage> {
  readonly send: (message: FromPage) => void;
  /** Returns the function that stops listening. */
  readonly listen: (receive: (message: ToPage) => void) => () => void;
}

/** The page's line to the extension. The editor allows one call of this in a page. */
export function connectHost<ToPage, FromPage>(): Host<ToPage, FromPage> {
  const editor = acquireVsCodeApi();
  return {
    send: (message) => editor.postMessage(message),
    listen: (receive) => {
      const listener = (event: MessageEvent<ToPage>): void => receive(event.data);
      window.addEventListener('message', listener);
      return () => window.removeEventListener('message', listener);
    },
  };
}
