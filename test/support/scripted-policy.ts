import { createHash } from 'node:crypto';
import type { Call } from './scripted-judge';

export const REFERENCE = '42';

/** A trace of so many steps that ends in a wrong answer. */
export function walk(length: number, more: object = { reference: REFERENCE }) {
  const steps = Array.from({ length }, (_, step) => `Take stride ${step + 1}.`);
  return { id: 'walk', problem: 'How far is the well?', steps, model_answer: '7', ...more };
}

/** How many of a walk's steps a call shows. */
export function prefixOf({ prompt }: Call): number {
  return prompt.match(/Take stride/g)?.length ?? 0;
}

/** A policy that is right with a known chance after each prefix. The prefix and the seed decide each draw. */
export function policyWith(chanceAfter: (length: number) => number): (call: Call) => string {
  return (call) => {
    const [length, seed] = [prefixOf(call), Number(call.body['seed'])];
    const draw = createHash('sha256').update(`${length} ${seed}`).digest().readUInt32BE() / 2 ** 32;
    return `Walking on gives \\boxed{${draw < chanceAfter(length) ? REFERENCE : 100 + seed}}.`;
  };
}
