import type { IncomingHttpHeaders, ServerResponse } from 'node:http';
import { json } from 'node:stream/consumers';
import { listen } from './loopback';

export const SERVED_PRM = 'Qwen/Qwen2.5-Math-PRM-7B';

export type LoopbackVllm = Awaited<ReturnType<typeof startVllm>>;

/** vLLM's `/pooling` for a model with step pooling: two probabilities at each step tag. It lists its results backwards. */
export async function startVllm() {
  let underWay = 0;
  const server = await listen((request, response) => {
    const reply = (status: number, body: object) => void response.writeHead(status).end(JSON.stringify(body));
    const answer = async () => {
      const { model, input } = (await json(request)) as { model: string; input: string[] };
      vllm.calls.push({ input, headers: request.headers });
      vllm.mostAtOnce = Math.max(vllm.mostAtOnce, ++underWay);
      const isAnswered = await vllm.intercept(response, input);
      underWay--;
      if (isAnswered) return;
      if (model !== SERVED_PRM)
        return reply(404, { error: { message: `The model \`${model}\` does not exist.` } });
      if (input.some(({ length }) => length > vllm.contextCharacters)) {
        return reply(400, { error: { message: "This model's maximum context length is 4096 tokens." } });
      }
      const data = input.map((text, index) => {
        const steps = text.slice(text.lastIndexOf('<|im_start|>')).split('<extra_0>').slice(0, -1);
        return { index, object: 'pooling', data: steps.map(vllm.rowOf) };
      });
      reply(200, { object: 'list', model, data: data.reverse() });
    };
    if (request.url === '/v1/models') reply(200, { data: [{ id: SERVED_PRM }] });
    else if (request.url === '/pooling' && request.method === 'POST') void answer();
    else reply(404, { detail: 'Not Found' });
  });
  const vllm = {
    ...server,
    calls: [] as { input: string[]; headers: IncomingHttpHeaders }[],
    mostAtOnce: 0,
    contextCharacters: Infinity,
    rowOf: (step: string): number[] => (step.includes('dubious') ? [0.95, 0.05] : [0.23, 0.77]),
    /** May hold the call up, or answer it and return true. */
    intercept: (() => false) as (response: ServerResponse, input: string[]) => unknown,
  };
  return vllm;
}

/** Holds calls up until it is opened. */
export function gate() {
  let open!: () => void;
  const opened = new Promise<void>((resolve) => (open = resolve));
  return { open, wait: () => opened };
}
