import assert from 'node:assert/strict';
import { existsSync, readFileSync, renameSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { parseConfig } from '../../server/src/models/onnx/convert/config';
import { convertModel } from '../../server/src/models/onnx/convert/convert';
import { describeModel, isModelFile } from '../../server/src/models/onnx/convert/describe';
import { toFloat32 } from '../../server/src/models/onnx/convert/floats';
import { CONVERTED_FILES, readModelManifest } from '../../server/src/models/onnx/convert/manifest';
import { loadTokenizer } from '../../server/src/models/onnx/convert/tokenizer';
import { MODELS, open, readJson, RECORDED, useModels } from './support';

const FILES = ['config.json', 'model.safetensors', 'tokenizer.json'];

describe('describing a model', () => {
  const tiny = readJson(path.join(MODELS, 'qwen2-trl/config.json'));
  const sevenBillion = {
    ...{ model_type: 'qwen2', architectures: ['Qwen2ForProcessRewardModel'], num_hidden_layers: 28 },
    ...{ hidden_size: 3584, intermediate_size: 18_944, num_attention_heads: 28, num_key_value_heads: 4 },
    ...{
      vocab_size: 152_064,
      max_position_embeddings: 4096,
      use_sliding_window: false,
      sliding_window: 4096,
    },
  };

  it('gives the recipe and the sizes from the config alone', () => {
    const { recipe, precision, parameters, memoryBytes, convertedBytes } = describeModel(sevenBillion, FILES);
    const billions = [parameters, memoryBytes, convertedBytes].map((count) => (count / 1e9).toFixed(1));
    assert.deepEqual([recipe, precision, ...billions], ['qwen-prm', 'int8', '7.1', '7.1', '7.6']);
  });

  it('keeps a small model exact unless told otherwise', () => {
    assert.equal(describeModel(tiny, FILES).precision, 'fp32');
    assert.equal(describeModel(tiny, FILES, 'int8').precision, 'int8');
  });

  it("finds SmolLM3's layers without rope in their list, or else by their interval", () => {
    const config = { ...readJson(path.join(MODELS, 'smollm3-causal/config.json')), num_hidden_layers: 8 };
    const layersIn = (changes: object) => parseConfig({ ...config, ...changes }).layersWithoutRope;
    assert.deepEqual(layersIn({ no_rope_layers: [0, 1, 1, 1, 1, 1, 0, 1] }), [0, 6]);
    assert.deepEqual(layersIn({ no_rope_layers: null, no_rope_layer_interval: undefined }), [3, 7]);
    assert.deepEqual(layersIn({ model_type: 'llama' }), []);
  });

  const refusals: [object, RegExp][] = [
    [{ model_type: 'mistral', architectures: ['MistralForCausalLM'] }, /MistralForCausalLM/],
    [{ architectures: ['Qwen2ForSequenceClassification'] }, /Qwen2ForSequenceClassification/],
    [{ id2label: { 0: 'bad', 1: 'neutral', 2: 'good' } }, /num_labels = 3/],
    [{ rope_scaling: { type: 'longrope' }, rope_parameters: null }, /longrope/],
    [{ rope_parameters: { rope_type: 'dynamic', factor: 2 } }, /dynamic/],
    [{ partial_rotary_factor: 0.5 }, /partial_rotary_factor/],
    [{ hidden_act: 'gelu' }, /hidden_act = "gelu"/],
    [{ use_sliding_window: true, sliding_window: 16, max_window_layers: 1 }, /use_sliding_window/],
    [{ layer_types: ['full_attention', 'sliding_attention'] }, /sliding_attention/],
    [{ quantization_config: { quant_method: 'gptq' } }, /quantization_config/],
    [{ hidden_size: 'large' }, /hidden_size/],
  ];
  for (const [changes, name] of refusals) {
    it(`refuses ${name.source} by name`, () => {
      assert.throws(() => describeModel({ ...tiny, ...changes }, FILES), { message: name });
    });
  }

  it('refuses a pickle, and wants no pickle or code downloaded', () => {
    const files = ['config.json', 'modeling.py', 'training_args.bin', 'pytorch_model.bin', 'tokenizer.json'];
    assert.throws(() => describeModel(tiny, files), /pickle \(pytorch_model\.bin\)/);
    assert.deepEqual(files.filter(isModelFile), ['config.json', 'tokenizer.json']);
  });
});

describe('converting a model', () => {
  const models = useModels();

  async function assertRefused(source: string, cause: RegExp, signal?: AbortSignal) {
    const target = models.emptyFolder();
    await assert.rejects(convertModel(source, target, { signal }), cause);
    assert.ok(!existsSync(path.join(target, CONVERTED_FILES.manifest)));
  }

  it('reads every kind of half-precision number', () => {
    const halves = new Uint8Array(Uint16Array.of(0x3c00, 0xc100, 0x0001, 0x7bff, 0xfc00).buffer);
    assert.deepEqual([...toFloat32(halves, 'F16')], [1, -2.5, 2 ** -24, 65_504, -Infinity]);
  });

  it('reports progress up to 1, and leaves a folder that can move and outlive its source', async () => {
    const source = models.copy('qwen2-prm');
    const config = path.join(source, 'config.json');
    writeFileSync(config, `\uFEFF${readFileSync(config, 'utf8').replaceAll('\n', '\r\n')}`);
    const fractions: number[] = [];
    const target = await models.convert(source, { onProgress: (fraction) => fractions.push(fraction) });
    assert.deepEqual(
      fractions,
      fractions.toSorted((a, b) => a - b),
    );
    assert.deepEqual([fractions[0], fractions.at(-2)! > 0.9, fractions.at(-1)], [0, true, 1]);
    rmSync(source, { recursive: true });
    renameSync(target, `${target} é`);
    assert.equal((await (await open(`${target} é`)).scores(RECORDED.traces[0])).length, 3);
  });

  it('reads a chat template with Windows line ends as the original', async () => {
    const source = models.copy('qwen3-causal');
    const prompt = async () => (await loadTokenizer(source)).chat([{ role: 'user', content: 'Hi' }], true);
    const [original, file] = [await prompt(), path.join(source, 'chat_template.jinja')];
    writeFileSync(file, readFileSync(file, 'utf8').replaceAll('\n', '\r\n'));
    assert.deepEqual(await prompt(), original);
  });

  const damages: [string, (file: string) => void, RegExp][] = [
    ['cut short', (file) => truncateSync(file, 50_000), /model\.safetensors is truncated/],
    ['empty', (file) => truncateSync(file, 0), /model\.safetensors is truncated/],
    ['a web page', (file) => writeFileSync(file, '<!doctype html>'), /not a safetensors file/],
    [
      'a pointer',
      (file) => writeFileSync(file, 'version https://git-lfs.github.com/spec/v1'),
      /git lfs pull/,
    ],
  ];
  for (const [what, damage, cause] of damages) {
    it(`says so if the weights are ${what}`, async () => {
      const source = models.copy('qwen2-trl');
      damage(path.join(source, 'model.safetensors'));
      await assertRefused(source, cause);
    });
  }

  it('names a missing shard', async () => {
    const source = models.copy('qwen2-prm');
    rmSync(path.join(source, 'model-00002-of-00003.safetensors'));
    await assertRefused(source, /shard model-00002-of-00003/);
  });

  it('refuses weights that are not those of the config', async () => {
    await assertRefused(
      models.copy('qwen2-trl', { intermediate_size: 51 }),
      /is 50×36, but config\.json calls for 51×36/,
    );
    await assertRefused(models.copy('qwen2-trl', { num_hidden_layers: 3 }), /lack model\.layers\.2\./);
    await assertRefused(
      models.copy('qwen2-trl', { num_hidden_layers: 1 }),
      /model\.layers\.1\..* is no part/,
    );
  });

  it("refuses a tokenizer that lacks the recipe's tag", async () => {
    const source = models.copy('qwen2-prm');
    const file = path.join(source, 'tokenizer.json');
    writeFileSync(file, readFileSync(file, 'utf8').replaceAll('<extra_0>', '<other>'));
    await assertRefused(source, /no <extra_0> token/);
  });

  it('stops when cancelled', async () => {
    await assertRefused(models.copy('qwen2-trl'), /aborted/, AbortSignal.abort());
  });

  it('refuses a folder of a later format', async () => {
    const file = path.join(await models.convert('qwen2-trl'), CONVERTED_FILES.manifest);
    writeFileSync(file, JSON.stringify({ ...readJson(file), version: 99 }));
    await assert.rejects(readModelManifest(path.dirname(file)), /format 99/);
  });
});
