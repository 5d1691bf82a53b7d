import assert from 'node:assert/strict';
import { Engine, openAiBackend } from '../../server/src/adapters/library/index';
import { TRIAL_TRACE } from '../../server/src/features/critique/trial';
import { describeServer, findServers } from '../../server/src/models/chat/chat-servers';
import { METHODS, type MethodName } from '../../server/src/protocol/critique';
import { isCloudModel, LOCAL_TERMS, termsAt } from '../../server/src/protocol/endpoints';
import { startCli } from '../cli/run-cli';
import { LM_STUDIO_LISTINGS, OLLAMA_LISTINGS, ollamaListings } from '../support/desktop-servers';
import { listen } from '../support/loopback';
import { useScratch } from '../support/scratch';
import { faulting, type Script, type ScriptedJudge, startScriptedJudge } from '../support/scripted-judge';
import { failure, useVendor } from '../support/vendor-server';

const CLOUD_TERMS = 'Uses your Ollama plan · text is sent to ollama.com';

describe('looking for a judge', () => {
  const serve = useVendor();
  const scratch = useScratch();
  const listing = (listings: Record<string, object>) =>
    serve(Object.fromEntries(Object.entries(listings).map(([route, reply]) => [route, () => reply])));
  const termsOf = async (url: string) =>
    (await describeServer({ url })).models.map(({ id, terms }) => [id, terms]);
  afterEach(() => void (process.env.STEPLINT_LOCAL_SERVERS = 'none'));

  it("leaves out Ollama's embedding models, and puts its cloud models last under any name", async () => {
    const { url, asked } = await listing(OLLAMA_LISTINGS);
    assert.deepEqual(await termsOf(url), [
      ['plum:8b', LOCAL_TERMS],
      ['giant:120b-cloud', CLOUD_TERMS],
      ['my-copy:latest', CLOUD_TERMS],
    ]);
    assert.deepEqual(
      asked.map((call) => call.url),
      ['/v1/models', '/api/tags'],
    );
  });

  it('promises nothing for a server that may pass the text on', async () => {
    const { url } = await listing({ '/v1/models': OLLAMA_LISTINGS['/v1/models'] });
    const terms = Object.fromEntries(await termsOf(url));
    assert.match(terms['my-copy:latest'], /unless that passes it on/);
    assert.equal(terms['giant:120b-cloud'], CLOUD_TERMS);
    assert.match(termsAt('https://api.openai.com'), /^Paid .* sent to api\.openai\.com$/);
    assert.match(termsAt('http://gpu.example:8000'), /own price .* sent to gpu\.example:8000$/);
    const names = ['a:cloud', 'a:7b-Cloud', 'cloud:7b', 'a-cloud', 'a-cloud:latest'];
    assert.deepEqual(names.map(isCloudModel), [true, true, false, false, false]);
  });

  it('tells of each server as it answers, and passes over those that are silent, locked or something else', async () => {
    const [studio, empty] = [await listing(LM_STUDIO_LISTINGS), await listing(ollamaListings([]))];
    const others = await Promise.all([
      serve({ '/v1/models': () => new Promise(() => {}) }),
      serve({ '/v1/models': (_, response) => failure(response, 401, { error: 'No key.' }) }),
      listing({ '/v1/models': { plums: 3 } }),
    ]);
    process.env.STEPLINT_LOCAL_SERVERS = [...others, studio, empty].map(({ url }) => url).join(', ');
    const stop = new AbortController();
    const told: string[] = [];
    const found = await findServers(({ name }) => told.push(name) === 2 && stop.abort(), stop.signal);
    assert.deepEqual(told.sort(), ['LM Studio', 'Ollama']);
    assert.deepEqual(
      found.map(({ models }) => models.map(({ id }) => id)),
      [['fig/fig-4b'], []],
    );
  });

  it('names the variable if it holds no address', async () => {
    process.env.STEPLINT_LOCAL_SERVERS = 'plums';
    await assert.rejects(findServers(), /STEPLINT_LOCAL_SERVERS must be/);
  });

  it('gives a command with no judge the lines to add, and sends no key and no trace', async () => {
    const ollama = await listing(
      ollamaListings([...OLLAMA_LISTINGS['/api/tags'].models, { name: '$(odd):1' }]),
    );
    const env = { STEPLINT_LOCAL_SERVERS: ollama.url, STEPLINT_JUDGE_KEY: 'plum-key' };
    const file = scratch.write('a.jsonl', TRIAL_TRACE.text);
    await startCli(['check', file], env).ended;
    assert.equal(ollama.asked.length, 0);
    const { status, stdout, stderr } = await startCli(['critique', file], env).ended;
    assert.deepEqual([status, stdout], [2, '']);
    assert.ok(
      stderr.includes(
        `Ollama (${LOCAL_TERMS}):\n  --judge-url ${ollama.url}/v1 --judge plum:8b\n  and 1 more`,
      ),
    );
    assert.match(
      stderr,
      /ollama\.com\):\n.*giant:120b-cloud[^]*Paid by[^]*not measured to beat[^]*No judge is named/,
    );
    assert.ok(ollama.asked.every(({ headers, body }) => !headers.authorization && !body.messages));
    assert.match((await startCli(['critique', file]).ended).stderr, /No Ollama or LM Studio answers/);
  });

  it("wants a script's --yes for many calls to a cloud model, though its address is on this machine", async () => {
    const server = await listen((_, response) => response.writeHead(401).end());
    const file = scratch.write('many.jsonl', `${TRIAL_TRACE.text}\n`.repeat(101));
    const args = ['critique', file, '--judge-url', server.url, '--judge', 'giant:120b-cloud', '--no-cache'];
    const { stderr } = await startCli(args).ended;
    await server.close();
    assert.match(stderr, /Add --yes/);
  });
});

describe("a judge's trial", () => {
  const engine = new Engine();
  let server: ScriptedJudge;
  before(async () => void (server = await startScriptedJudge(faulting())));
  after(() => Promise.all([engine.dispose(), server.close()]));

  const trial = (script: Script, method?: MethodName) => {
    server.script = script;
    const backend = openAiBackend({ url: server.url, model: 'plum' });
    return engine.critic(backend, { cacheFolder: null }).trial({ method });
  };

  it('has a slip of which the checks can tell the judge nothing', async () => {
    const [trace] = (await engine.checkText(TRIAL_TRACE.text, { name: TRIAL_TRACE.file })).traces;
    assert.deepEqual(
      trace.findings.filter(({ rule }) => rule !== 'doubtful-step'),
      [],
    );
  });

  it('is passed by blaming the slip, whatever is said of the step that builds on it', async () => {
    assert.equal((await trial(faulting({ 2: {} }))).outcome, 'found');
    assert.equal((await trial(faulting({ 2: {}, 3: {} }))).outcome, 'found');
  });

  it('is failed by passing everything, by blaming everything, and by blaming only a consequence', async () => {
    assert.match((await trial(faulting())).message, /missed the slip.*step 2 adds 10/);
    assert.match((await trial(faulting({ 1: {}, 2: {}, 3: {} }))).message, /blamed step 1/);
    assert.equal((await trial(faulting({ 3: {} }))).outcome, 'missed');
  });

  it('gives the cause if there is no verdict, by every method', async () => {
    assert.match((await trial(() => 'ready')).message, /malformed/);
    for (const method of Object.keys(METHODS) as MethodName[]) {
      const { outcome, message } = await trial(() => ({ status: 401, text: 'No key.' }), method);
      assert.deepEqual([method, outcome, message.includes('No key.')], [method, 'failed', true]);
    }
  });
});
