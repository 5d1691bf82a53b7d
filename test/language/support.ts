import assert from 'node:assert/strict';
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import type { ChatMessage } from '../../server/src/protocol/chat';
import { convertModel, type ConvertOptions } from '../../server/src/models/onnx/convert/convert';
import { loadTokenizer } from '../../server/src/models/onnx/convert/tokenizer';
import { Decoder } from '../../server/src/models/onnx/language/decoder';
import type { StepsToScore } from '../../server/src/models/onnx/convert/recipes';
import { StepScorer } from '../../server/src/models/onnx/language/step-scorer';

export const MODELS = path.resolve(__dirname, '../fixtures/models');

/** What transformers gave; record_tiny.py makes it. */
export const RECORDED = readJson(path.join(MODELS, 'recorded.json')) as {
  traces: [StepsToScore, StepsToScore, StepsToScore];
  models: Record<
    string,
    | { scores: number[][]; separator?: string }
    | { messages: ChatMessage[]; prompt: number[]; logits: number[]; greedy: number[] }
  >;
};

export function readJson(file: string) {
  return JSON.parse(readFileSync(file, 'utf8'));
}

/** Call inside `describe`. The folders last until the suite ends. */
export function useModels() {
  let root = '';
  before(() => (root = mkdtempSync(path.join(tmpdir(), 'steplint-test-'))));
  after(() => rmSync(root, { recursive: true, force: true, maxRetries: 3 }));
  const emptyFolder = () => mkdtempSync(path.join(root, 'model-'));
  return {
    emptyFolder,
    /** A copy of a tiny model, with changes to its config. */
    copy(name: string, changes: object = {}) {
      const folder = emptyFolder();
      cpSync(path.join(MODELS, name), folder, { recursive: true });
      const config = path.join(folder, 'config.json');
      writeFileSync(config, JSON.stringify({ ...readJson(config), ...changes }));
      return folder;
    },
    /** Takes a tiny model's name or any folder. */
    async convert(source: string, options?: ConvertOptions) {
      const folder = emptyFolder();
      await convertModel(path.resolve(MODELS, source), folder, options);
      return folder;
    },
  };
}

/** A converted model in this process. */
export async function open(folder: string) {
  const [decoder, tokenizer] = [await Decoder.open(folder, { threads: 1 }), await loadTokenizer(folder)];
  const scorer = new StepScorer(decoder, tokenizer);
  const steps = (trace: StepsToScore) => all(scorer.score(trace));
  const scores = async (trace: StepsToScore) => (await steps(trace)).map(({ score }) => score!);
  return { decoder, tokenizer, steps, scores };
}

export async function all<Item>(items: AsyncIterable<Item>): Promise<Item[]> {
  const list: Item[] = [];
  for await (const item of items) list.push(item);
  return list;
}

export function assertWithin(tolerance: number, actual: ArrayLike<number>, expected: readonly number[]) {
  assert.equal(actual.length, expected.length);
  const gap = Math.max(...expected.map((value, index) => Math.abs(value - actual[index]!)));
  assert.ok(gap <= tolerance, `off by ${gap}`);
}
