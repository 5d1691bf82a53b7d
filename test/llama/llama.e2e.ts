import assert from 'node:assert/strict';
import {
  Engine,
  listModels,
  openAiBackend,
  testConnection,
  type CritiqueEvent,
  type RolloutTrace,
} from '../../server/src/adapters/library/index';
import { describeServer } from '../../server/src/models/chat/chat-servers';
import { arrayOf, objectOf, oneOf } from '../../server/src/models/judges/prompts/schema';
import { probabilityAt } from '../../server/src/models/judges/replies/probability';
import { marksIn } from '../../server/src/models/judges/replies/verdict-words';
import type { ChatBackend, ChatRequest } from '../../server/src/protocol/chat';
import { startCli } from '../cli/run-cli';
import { outcomes, targetOf } from '../judges/support';
import { fakeScorer } from '../service/fake-scorer';
import { useScratch } from '../support/scratch';
import { install, MODEL } from './install';
import { CONTEXT_TOKENS, llamaCpp, ollama, type RealServer } from './servers';

const PEARS = {
  problem: 'Ada has 3 pears and buys 2 more. How many pears does she have?',
  steps: ['She has 3 + 2 = 5 pears in all.', 'She then gets 4 more, so she has 5 + 4 = 9 pears.'],
  reference: '5',
};
/** Every critique is of this, so that a server reads the long start of the prompt only once. */
const TARGET = targetOf(['Ada has 7 pears.']);
const QUOTE = '7 pears';

/** Left to itself, the model writes for hundreds of tokens and invents its quote. */
function narrowed(schema: ChatRequest['schema']): ChatRequest['schema'] {
  return JSON.parse(JSON.stringify(schema), (name, value) => {
    if (name === 'step') return { ...value, enum: [1] };
    if (name === 'quote') return oneOf(QUOTE);
    return value?.type === 'string' && !value.enum ? { ...value, maxLength: 3 } : value;
  });
}

// The model is far too weak to judge, so nothing here asks that a verdict be right.
for (const kind of [llamaCpp, ollama]) {
  describe(`${kind.name} with ${MODEL}`, () => {
    const scratch = useScratch();
    const engine = new Engine({ model: fakeScorer() });
    let server: RealServer;

    before(async function () {
      const lack = await install(kind.program);
      if (lack !== null) {
        console.log(`    Skipped: ${lack}.`);
        this.skip();
      }
      server = await kind.start();
    });
    after(async () => {
      engine.dispose();
      await server?.kill();
    });

    const backend = (contextTokens: number | null = CONTEXT_TOKENS) =>
      openAiBackend({ url: server.url, model: MODEL, contextTokens });
    const critic = (maxTokens = 400) =>
      engine.critic(backend(), { cacheFolder: null, retryDelayMs: 1, maxTokens });
    const chat = async (content: string, request: Partial<ChatRequest>, asked = backend()) => {
      const pieces: string[] = [];
      const usual = { maxTokens: 12, temperature: 0, seed: 0, wantsProbabilities: false, schema: null };
      const reply = await asked.chat(
        { messages: [{ role: 'user', content }], ...usual, ...request },
        { signal: new AbortController().signal, onText: (piece) => piece && pieces.push(piece) },
      );
      return { ...reply, pieces };
    };
    /** Acts once, when the first words of a reply have come. */
    const midway = (act: () => unknown) => {
      let pieces = 0;
      return ({ kind: event }: CritiqueEvent) => event === 'text' && ++pieces === 4 && act();
    };

    it('is told from other servers, lists its model and its context, and passes the connection test', async () => {
      const [id, most] = kind === ollama ? [`${MODEL}:latest`, 8192] : [MODEL, CONTEXT_TOKENS];
      assert.deepEqual(
        (await listModels(server)).map((model) => model.id),
        [id],
      );
      assert.equal((await describeServer(server)).name, kind.name);
      const { contextTokens, revision } = await backend(null).describe!(new AbortController().signal);
      assert.deepEqual([contextTokens, typeof revision], [most, 'string']);
      assert.equal((await testConnection(backend())).works, true);
    });

    it('streams a reply, counts its tokens, and says that it was cut off', async () => {
      const { text, pieces, usage, isCutOff } = await chat('Tell a long story about pears.', {
        maxTokens: 8,
      });
      assert.ok(pieces.length > 4 && usage!.inputTokens > 8);
      assert.deepEqual([pieces.join(''), usage!.outputTokens, isCutOff], [text, 8, true]);
    });

    it('keeps to a schema', async () => {
      const schema = objectOf({ fruit: arrayOf(oneOf('quince'), 2, 2) });
      const { text } = await chat('Name a car.', { schema, maxTokens: 40 });
      assert.deepEqual(JSON.parse(text), { fruit: ['quince', 'quince'] });
    });

    it('does without a schema that it rejects, and keeps the probabilities', async () => {
      const { text, tokens } = await chat('Name a car.', {
        schema: { type: 'pear' },
        maxTokens: 3,
        wantsProbabilities: true,
      });
      assert.ok(text !== '' && tokens!.length > 0);
    });

    it("gives a verdict's probability from its tokens", async () => {
      const question = 'Is a pear a fruit? Answer Yes or No.';
      const { text, tokens } = await chat(question, { maxTokens: 1, wantsProbabilities: true });
      const [mark] = marksIn(text, () => false);
      const probability = probabilityAt(mark!, text, tokens)!;
      assert.ok(probability > 0 && probability < 1, `${text}: ${probability}`);
      assert.equal(probability > 0.5, mark!.verdict === 'correct');
    });

    it('lets a judge repeat words, as a quote must', async () => {
      const { tokens } = await chat('Repeat exactly: correct correct correct 12 + 12', {
        wantsProbabilities: true,
      });
      assert.ok(tokens!.length > 4);
      assert.deepEqual(
        tokens!.map(({ token }) => token),
        tokens!.map(({ rivals }) => rivals[0]!.token),
      );
    });

    it('goes on with a turn that we have begun', async () => {
      const { text } = await chat('Greet me.', {
        prefill: { opening: 'The capital of France is' },
        maxTokens: 2,
      });
      assert.match(text, /^The capital of France is Paris/);
    });

    it('gives a critique that is read and verified, and the same again from the cache', async () => {
      const real = backend();
      const terse: ChatBackend = {
        ...real,
        chat: (request, options) => real.chat({ ...request, schema: narrowed(request.schema) }, options),
      };
      const critique = () =>
        engine.critic(terse, { cacheFolder: scratch.folder, maxTokens: 200 }).critique(TARGET);
      const first = await critique();
      assert.equal(first.steps[0]!.critique?.quote.text, QUOTE, first.steps[0]!.unjudged?.cause);
      assert.ok(first.review.usage.inputTokens > 200 && first.review.usage.outputTokens > 20);
      const { steps, review } = await critique();
      assert.deepEqual([steps, review.usage.calls, review.usage.cached], [first.steps, 0, 1]);
    });

    it('is cancelled halfway, and then takes the next call', async () => {
      const cancel = new AbortController();
      const trace = await critic().critique(TARGET, {
        signal: cancel.signal,
        onEvent: midway(() => cancel.abort()),
      });
      assert.deepEqual(outcomes(trace), ['cancelled']);
      assert.match((await critic(4).critique(TARGET)).steps[0]!.unjudged!.cause, /cut off/);
    });

    it('passes no step of a prompt past the context, even where only the server can tell', async () => {
      // A digit is a token, so this is three times as many as we reckon.
      const target = targetOf([`Ada counts ${'1234567890'.repeat(CONTEXT_TOKENS / 10)}.`]);
      const { critique, unjudged } = (await critic().critique(target)).steps[0]!;
      assert.equal(critique, null);
      assert.match(unjudged!.cause, /too long .*\(HTTP 400\)/);
    });

    it('continues a trace as a policy, from the command line', async () => {
      const { status, stdout } = await startCli(
        [
          ...['rollout', scratch.write('run.jsonl', JSON.stringify(PEARS)), '--format', 'jsonl', '--prefill'],
          ...['--judge-url', server.url, '--judge', MODEL, '--context', String(CONTEXT_TOKENS)],
          ...['--rollouts', '2', '--max-tokens', '8', '--concurrency', '1'],
        ],
        { STEPLINT_CACHE_DIR: scratch.folder, STEPLINT_JUDGE_KEY: '' },
      ).ended;
      const trace = JSON.parse(stdout) as RolloutTrace;
      assert.deepEqual([status, trace.usage.calls], [0, 2 * trace.probes]);
      assert.ok(trace.probes > 0 && trace.usage.outputTokens > 0);
    });

    if (kind === ollama) {
      it('is given a larger context than its usual one when a call needs it', async () => {
        await chat('Say yes.', { maxTokens: 5000, schema: oneOf('yes') }, backend(null));
        const loaded = await fetch(new URL('/api/ps', server.url));
        assert.match(await loaded.text(), /"context_length":8192/);
      });
    }

    it('dies halfway, which passes no step', async () => {
      const retries: string[] = [];
      const kill = midway(() => server.kill());
      const onEvent = (event: CritiqueEvent) =>
        event.kind === 'retry' ? retries.push(event.cause) : kill(event);
      const { critique, unjudged } = (await critic().critique(TARGET, { method: 'thinkprm', onEvent }))
        .steps[0]!;
      assert.deepEqual([critique, unjudged!.kind], [null, 'failed']);
      assert.match(retries[0]!, /dropped before the reply was complete/);
      assert.match(unjudged!.cause, /cannot be reached|dropped/);
    });
  });
}
