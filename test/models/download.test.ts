import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { request } from 'node:http';
import { LocalModels, type ModelProgress } from '../../server/src/adapters/library/index';
import { listen } from '../support/loopback';
import { onWeights, stallAfter } from '../support/loopback-hub';
import { tinyModelFiles } from '../support/tiny-model-files';
import { PRM, useHub, withConfig } from './support';

describe('getting a model from the hub', () => {
  const setting = useHub();
  const models = new LocalModels();
  const size = setting.files['model.safetensors']!.length;
  const ranges = () => setting.hub.weightCalls.map(({ headers }) => headers.range);
  const readyNames = async () => (await models.list()).models.map(({ name }) => name);

  it("tells size, memory, licence and the publisher's accuracy without fetching weights", async () => {
    const results = [{ dataset: { name: 'ProcessBench' }, metrics: [{ type: 'f1', value: 12.5 }] }];
    setting.hub.card = { cardData: { license: 'other', license_name: 'plum' }, 'model-index': [{ results }] };
    const details = await models.describe(PRM);
    assert.deepEqual([details.use, details.licence, details.revision], ['scorer', 'plum', setting.commit]);
    assert.equal(details.accuracy, 'ProcessBench f1 12.5, as its publisher reports');
    assert.ok(details.downloadBytes > size && details.memoryBytes > details.diskBytes);
    assert.deepEqual([setting.hub.weightCalls, setting.stored()], [[], []]);
  });

  it('reports progress, keeps only the conversion, and then needs no hub', async () => {
    const told: ModelProgress[] = [];
    await models.add(PRM, { onProgress: (progress) => told.push(progress) });
    assert.deepEqual([...new Set(told.map(({ phase }) => phase))], ['downloading', 'converting']);
    assert.equal(told.findLast(({ phase }) => phase === 'downloading')?.fraction, 1);
    assert.ok(!setting.stored().includes('model.safetensors'));
    setting.hub.calls.length = 0;
    assert.equal((await models.add(`https://huggingface.co/${PRM}`)).isReady, true);
    assert.deepEqual(setting.hub.calls, []);
  });

  it('stays on the commit that it first got, and takes one that is named', async () => {
    await models.add(PRM);
    const newer = setting.hub.publish(PRM, withConfig(setting.files, { rms_norm_eps: 0.001 }));
    assert.equal((await models.add(PRM, { precision: 'fp32' })).revision, setting.commit);
    assert.equal((await models.add(`${PRM}@${newer}`)).revision, newer);
    await assert.rejects(models.add(`${PRM}@v9`), /has no such revision/);
  });

  it('sends the token to the hub, and not to the host that it redirects to', async () => {
    process.env.HF_TOKEN = 'hf_plum';
    await models.add(PRM);
    const sent = new Set(setting.hub.calls.map(({ host, headers }) => `${host} ${headers.authorization}`));
    assert.deepEqual([...sent], ['hub Bearer hf_plum', 'storage undefined']);
  });

  it('goes through a proxy, except where NO_PROXY says', async () => {
    let relayed = 0;
    const proxy = await listen((incoming, response) => {
      relayed++;
      request(incoming.url!, { headers: incoming.headers }, (reply) =>
        reply.pipe(response.writeHead(reply.statusCode!, reply.headers)),
      ).end();
    });
    try {
      process.env.HTTP_PROXY = proxy.url;
      await models.add(PRM);
      const calls = setting.hub.calls.length;
      assert.equal(relayed, calls);
      process.env.NO_PROXY = '127.0.0.1';
      await models.add(PRM, { precision: 'fp32' });
      assert.equal(relayed, calls);
    } finally {
      await proxy.close();
    }
  });

  it('resumes by itself when the connection keeps breaking, and waits out a busy hub', async () => {
    const piece = Math.ceil(size / 5);
    let isBusy = true;
    setting.hub.fault = onWeights((response, body) => {
      if (isBusy) response.writeHead(503).end();
      else response.end(body.subarray(0, piece));
      isBusy = false;
      return true;
    });
    await models.add(PRM);
    assert.deepEqual(ranges(), [undefined, undefined, ...[1, 2, 3, 4].map((at) => `bytes=${at * piece}-`)]);
  });

  it('can be cancelled, and resumes from there', async () => {
    setting.hub.fault = stallAfter(1000);
    const cancel = new AbortController();
    const onProgress = () => void (setting.hub.weightCalls.length > 0 && cancel.abort());
    await assert.rejects(models.add(PRM, { signal: cancel.signal, onProgress }), { name: 'AbortError' });
    assert.deepEqual([await readyNames(), (await models.list()).unfinished[0]?.name], [[], PRM]);
    setting.hub.fault = () => false;
    await models.add(PRM);
    assert.deepEqual(ranges(), [undefined, 'bytes=1000-']);
  });

  it('gives up on a download that always stalls, and starts over if the server then ignores ranges', async () => {
    process.env.HF_HUB_DOWNLOAD_TIMEOUT = '1';
    const whole = setting.files['model.safetensors']!;
    setting.hub.fault = onWeights((response) => {
      response.writeHead(200, { 'content-length': size });
      response.write(whole.subarray(0, 1000), () => setting.hub.weightCalls.length > 1 && response.destroy());
    });
    await assert.rejects(models.add(PRM), /download of model.safetensors of plums\/tiny-prm broke off after/);
    assert.deepEqual(await readyNames(), []);
    setting.hub.fault = onWeights((response) => response.writeHead(200).end(whole));
    assert.equal((await models.add(PRM)).isReady, true);
  });

  it('discards a file that does not match its hash', async () => {
    setting.hub.fault = onWeights((response, body) => response.end(Buffer.from(body).fill(7, size - 1)));
    await assert.rejects(models.add(PRM), /model.safetensors of plums\/tiny-prm does not match its hash/);
    assert.ok(!setting.stored().some((name) => name.includes('safetensors')));
  });

  it('says why the hub refuses, and leaves nothing', async () => {
    await assert.rejects(models.add('plums/none'), /neither a folder here nor a model.*401.*set HF_TOKEN/);
    setting.hub.fault = (_, response) => response.writeHead(403).end();
    await assert.rejects(models.add(PRM), /refuses access to plums\/tiny-prm \(HTTP 403\)/);
    setting.hub.fault = (_, response) => response.writeHead(403, { 'x-error-code': 'GatedRepo' }).end();
    await assert.rejects(models.add(PRM), /is gated.*Accept its terms/);
    setting.hub.fault = (_, response) => response.end('{"welcome":true}');
    await assert.rejects(models.add(PRM), /not a model hub's/);
    assert.deepEqual(setting.stored(), []);
  });

  it('refuses before the download: a pickle, another architecture, the wrong use, or a model too large', async () => {
    const { 'model.safetensors': weights, ...rest } = setting.files;
    setting.hub.publish('plums/pickle', { ...rest, 'pytorch_model.bin': weights! });
    setting.hub.publish(
      'plums/other',
      withConfig(setting.files, { model_type: 'gpt2', architectures: ['GPT2LMHeadModel'] }),
    );
    setting.hub.publish(
      'plums/huge',
      withConfig(setting.files, {
        num_hidden_layers: 900,
        hidden_size: 65_536,
        intermediate_size: 262_144,
        layer_types: undefined,
      }),
    );
    await assert.rejects(models.add('plums/pickle'), /pickle \(pytorch_model.bin\)/);
    await assert.rejects(models.add('plums/other'), /gpt2/i);
    await assert.rejects(models.add('plums/huge'), /needs about .* TB of memory, and this machine has/);
    await assert.rejects(models.judge(PRM), /is a reward model.*cannot judge/);
    await assert.rejects(models.add(PRM, { mayDownload: false }), /is not on this machine/);
    assert.deepEqual([setting.hub.weightCalls, setting.stored()], [[], []]);
  });

  it('refuses a download that the disk cannot hold', async () => {
    const listed = Object.keys(setting.files).map((path) => ({
      type: 'file',
      path,
      size: 2 ** 50,
      oid: 'a',
    }));
    setting.hub.fault = ({ path }, response) =>
      path.includes('/tree/') && response.end(JSON.stringify(listed));
    await assert.rejects(models.add(PRM), /of disk space, and .* STEPLINT_CACHE_DIR/);
  });

  it('fetches no code and no pickle that lie beside the weights', async () => {
    const extras = { 'modeling.py': Buffer.from('print()'), 'pytorch_model.bin': Buffer.from('x') };
    setting.hub.publish('plums/chat', { ...tinyModelFiles('causal'), ...extras });
    assert.equal((await models.add('plums/chat')).use, 'judge');
    assert.deepEqual(
      setting.hub.calls.filter(({ path }) => /\.(?:py|bin)$/.test(path)),
      [],
    );
  });

  it('uses the Hugging Face cache, also offline, and never changes it', async () => {
    const blob = setting.fillSharedCache();
    assert.equal((await models.describe(PRM)).downloadBytes, 0);
    await models.add(PRM);
    assert.deepEqual(
      setting.hub.calls.filter(({ path }) => path.includes('/resolve/')),
      [],
    );
    await models.remove(PRM);
    setting.hub.calls.length = 0;
    process.env.HF_HUB_OFFLINE = '1';
    assert.equal((await models.add(PRM)).revision, setting.commit);
    await assert.rejects(models.add('plums/none'), /HF_HUB_OFFLINE/);
    assert.deepEqual(setting.hub.calls, []);
    assert.deepEqual(readFileSync(blob), setting.files['model.safetensors']);
  });

  it('downloads a file whose copy in the Hugging Face cache is damaged', async () => {
    writeFileSync(setting.fillSharedCache(), Buffer.alloc(size));
    await models.add(PRM);
    assert.deepEqual(ranges(), [undefined]);
  });
});
