import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { fromTexts } from '../src/core/trace/events';
import type { Reasoning } from '../src/core/trace/trace';

/** The fields that every public data set here shares. */
export interface Solution {
  readonly problem: string;
  readonly steps: readonly string[];
}

export function readJsonLines<Row>(file: string): Row[] {
  const bytes = readFileSync(file);
  const text = (file.endsWith('.gz') ? gunzipSync(bytes) : bytes).toString('utf8');
  return text.split('\n').flatMap((line) => (line === '' ? [] : [JSON.parse(line) as Row]));
}

export function reasoningOf({ problem, steps }: Solution): Reasoning {
  return fromTexts(problem, steps);
}
