import type { IncomingHttpHeaders, ServerResponse } from 'node:http';
import { text } from 'node:stream/consumers';
import { listen } from './loopback';
import { verdicts } from './scripted-judge';

export interface Asked {
  readonly url: string;
  readonly headers: IncomingHttpHeaders;
  readonly body: { messages: { role: string; content: string }[]; [parameter: string]: unknown };
}

/** A result that is not undefined is sent as JSON. */
export type Route = (asked: Asked, response: ServerResponse) => object | undefined | Promise<void>;

/** Passes the first step. */
export const PASS = verdicts({ step: 1, verdict: 'correct' });

/** Call inside `describe`. A server has only the routes that its test gives it, as the vendor has them. */
export function useVendor() {
  const started: { close(): Promise<void> }[] = [];
  afterEach(() => Promise.all(started.splice(0).map((server) => server.close())));
  return async (routes: Record<string, Route>) => {
    const asked: Asked[] = [];
    const server = await listen(async (request, response) => {
      const { url = '', headers } = request;
      const call = { url, headers, body: JSON.parse((await text(request)) || '{}') };
      asked.push(call);
      const route = routes[url];
      if (!route) return void response.writeHead(404).end('404 page not found');
      const reply = await route(call, response);
      if (reply)
        response
          .writeHead(response.statusCode, { 'content-type': 'application/json' })
          .end(JSON.stringify(reply));
    });
    started.push(server);
    return {
      url: server.url,
      asked,
      chats: () => asked.filter(({ body }) => body.messages).map(({ body }) => body),
    };
  };
}

export function failure(response: ServerResponse, status: number, body: object): object {
  response.statusCode = status;
  return body;
}

export function completion(content: string, more: object = {}, finish_reason = 'stop'): object {
  return {
    object: 'chat.completion',
    choices: [{ index: 0, message: { role: 'assistant', content, ...more }, finish_reason }],
    usage: { prompt_tokens: 100, completion_tokens: 20, total_tokens: 120 },
  };
}

export function streamed(response: ServerResponse, ...deltas: object[]): undefined {
  if (!response.headersSent) response.writeHead(200, { 'content-type': 'text/event-stream' });
  const choices = [
    ...deltas.map((delta) => ({ delta, finish_reason: null })),
    { delta: {}, finish_reason: 'stop' },
  ];
  for (const choice of choices)
    response.write(`data: ${JSON.stringify({ choices: [{ index: 0, ...choice }] })}\n\n`);
  response.end('data: [DONE]\n\n');
}
