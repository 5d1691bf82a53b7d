import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import type { Files } from './loopback-hub';

const FIXTURES = { trl: 'llama-trl', causal: 'qwen2-causal' };

/** A tiny random model, as a Hugging Face folder holds it. Its scores mean nothing. */
export function tinyModelFiles(recipe: keyof typeof FIXTURES): Files {
  const folder = path.join(__dirname, '../fixtures/models', FIXTURES[recipe]);
  return Object.fromEntries(readdirSync(folder).map((name) => [name, readFileSync(path.join(folder, name))]));
}
