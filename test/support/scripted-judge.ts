import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { setTimeout } from 'node:timers/promises';

export interface Call {
  readonly index: number;
  readonly headers: IncomingHttpHeaders;
  readonly body: { messages: { role: string; content: string }[]; [parameter: string]: unknown };
  /** Every message, joined. */
  readonly prompt: string;
  /** The steps that the prompt asks about, counted from 1. */
  readonly steps: number[];
}

export interface Scripted {
  readonly text?: string;
  readonly thinking?: string;
  readonly finishReason?: string;
  /** An error's status; `text` is then its message. */
  readonly status?: number;
  readonly headers?: Record<string, string>;
  /** `hang` never answers, `stall` and `drop` stop halfway, `end` closes politely halfway, `plain` ignores `stream`. */
  readonly manner?: 'hang' | 'stall' | 'drop' | 'end' | 'plain';
  /** Between the pieces of a stream. */
  readonly delayMs?: number;
  /** The probabilities of rival words, given wherever the text holds one of them. */
  readonly chances?: Record<string, number>;
  readonly promptTokens?: number;
}

export type Script = (call: Call) => string | Scripted;

export interface ScriptedJudge {
  readonly url: string;
  readonly calls: Call[];
  /** The path of each GET. */
  readonly listed: string[];
  script: Script;
  /** What it answers to a GET, by the path. */
  listings: Record<string, object>;
  close(): Promise<void>;
}

export const SCRIPTED_MODEL = 'scripted-judge';

/** A reply in the shape that our own prompts ask for. Steps count from 1. */
export function verdicts(...steps: { step: number; verdict: string; [field: string]: unknown }[]): string {
  return JSON.stringify({
    steps: steps.map((step) => ({ analysis: 'I worked it out.', reason: `It is ${step.verdict}.`, ...step })),
  });
}

/** Passes every step that it is asked about, apart from those given here by their number from 1. */
export function faulting(faults: Record<number, Record<string, unknown>> = {}): (call: Call) => string {
  return ({ steps }) =>
    verdicts(
      ...steps.map((step) => ({ step, verdict: faults[step] ? 'incorrect' : 'correct', ...faults[step] })),
    );
}

/** An OpenAI-compatible server on a free loopback port. */
export async function startScriptedJudge(script: Script): Promise<ScriptedJudge> {
  const server = createServer((request, response) => {
    if (request.method === 'GET') {
      judge.listed.push(request.url ?? '');
      const usual = { data: [{ id: SCRIPTED_MODEL, max_model_len: 32768 }] };
      return sendJson(response, 200, judge.listings[request.url ?? ''] ?? usual);
    }
    void json(request).then((parsed) => {
      const body = parsed as Call['body'];
      const prompt = body.messages.map(({ content }) => content).join('\n');
      const call = {
        index: judge.calls.length,
        headers: request.headers,
        body,
        prompt,
        steps: askedSteps(prompt),
      };
      judge.calls.push(call);
      const scripted = judge.script(call);
      return answer(response, call, typeof scripted === 'string' ? { text: scripted } : scripted);
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const judge: ScriptedJudge = {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`,
    calls: [],
    listed: [],
    script,
    listings: {},
    close: async () => {
      server.closeAllConnections();
      await new Promise((resolve) => server.close(resolve));
    },
  };
  return judge;
}

function askedSteps(prompt: string): number[] {
  const listed = /^Judge steps (\d+(?:, \d+)+)\./m.exec(prompt)?.[1];
  if (listed) return listed.split(', ').map(Number);
  const [, first, last = first] = /^Judge steps? (\d+)(?: to (\d+))?\./m.exec(prompt) ?? [];
  return first ? Array.from({ length: Number(last) - Number(first) + 1 }, (_, at) => Number(first) + at) : [];
}

async function answer(response: ServerResponse, { body }: Call, scripted: Scripted): Promise<void> {
  const { text = '', thinking, status, manner, finishReason = 'stop', chances, delayMs } = scripted;
  if (manner === 'hang') return;
  if (status) return sendJson(response, status, { error: { message: text } }, scripted.headers);
  const pieces = text.match(/\w+|\W+/g) ?? [];
  const usage = { prompt_tokens: scripted.promptTokens ?? 100, completion_tokens: 20 };
  const logprobsOf = (tokens: string[]) =>
    chances && body['logprobs'] ? { content: tokens.map((token) => tokenEntry(token, chances)) } : null;
  if (manner === 'plain' || !body['stream']) {
    const message = { role: 'assistant', content: text, reasoning_content: thinking };
    const choices = [{ message, finish_reason: finishReason, logprobs: logprobsOf(pieces) }];
    return sendJson(response, 200, { choices, usage });
  }
  const send = (chunk: unknown) =>
    new Promise((resolve) => response.write(`data: ${JSON.stringify(chunk)}\n\n`, resolve));
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  if (thinking) await send({ choices: [{ delta: { reasoning_content: thinking } }] });
  for (const content of manner ? pieces.slice(0, pieces.length / 2) : pieces) {
    if (response.destroyed) return;
    await send({ choices: [{ delta: { content }, logprobs: logprobsOf([content]) }] });
    if (delayMs) await setTimeout(delayMs);
  }
  if (manner === 'drop') response.destroy();
  if (manner === 'end') response.end();
  if (manner) return;
  await send({ choices: [{ delta: {}, finish_reason: finishReason }] });
  await send({ choices: [], usage });
  response.end('data: [DONE]\n\n');
}

function tokenEntry(token: string, chances: Record<string, number>) {
  const rivals = token in chances ? Object.entries(chances) : [[token, 1] as const];
  return {
    token,
    logprob: Math.log(chances[token] ?? 1),
    top_logprobs: rivals.map(([rival, chance]) => ({ token: rival, logprob: Math.log(chance) })),
  };
}

function sendJson(response: ServerResponse, status: number, body: unknown, headers = {}): void {
  response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(body));
}
