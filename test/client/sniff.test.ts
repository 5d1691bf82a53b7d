import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { looksLikeReasoning, looksLikeRecords } from '../../server/src/protocol/sniff';
import { recordOf, SLIPPED_DOCUMENT, SOUND_STEPS } from '../support/plums';

describe('a first look at text', () => {
  const pastes: [string, boolean, string][] = [
    ['a trace document', true, SLIPPED_DOCUMENT],
    ['a thinking block', true, '<think>\nLet me see.\n</think>\nIt is blue.'],
    ['a worked answer', true, 'Each of the boxes has 4 * 3 = 12 pens.\nSo the answer is 12.'],
    [
      'a first line that ends in a brace',
      true,
      'Find the size of the set {\n1, 2}.\nIt has 1 + 1 = 2 members.\nAnswer: 2',
    ],
    ['a problem about code', true, 'Problem: what is printed by for (;;) {\n}\n1. It loops.\n2. So nothing.'],
    ['a problem that opens in LaTeX', true, '$f(x) = \\left\\{\nx$\n1. Put 1 in.\n2. It gives 1.\nAnswer: 1'],
    ['a first line that ends in a semicolon', true, 'from 6 trays we take 2;\n<think>4 are left.</think>'],
    ['a function that holds a prompt', false, 'export async function ask() {\n  return `<think>`;\n}'],
    ['a script that holds a prompt', false, 'from openai import OpenAI\nTAG = "<think>"'],
    ['a to-do list', false, '1. Buy milk\n2. Call the bank'],
    ['source code', false, 'const a = 1;\nconst tag = "<think>";'],
  ];
  for (const [name, expected, text] of pastes) {
    it(`${expected ? 'takes' : 'leaves'} ${name}`, () => assert.equal(looksLikeReasoning(text), expected));
  }

  const files: [string, boolean, string][] = [
    ['a record with steps', true, recordOf('a', SOUND_STEPS)],
    ['a chat', true, '[{"role": "user", "content": "Hi"}, {"role": "assistant", "content": "Hello"}]'],
    ['a table of responses', true, 'id;Question;Response\n1;Why?;Because.'],
    ['a package manifest', false, readFileSync('package.json', 'utf8')],
    ['a build file', false, '{"input": "src/a.ts", "output": "dist/a.js"}'],
  ];
  for (const [name, expected, text] of files) {
    it(`${expected ? 'takes' : 'leaves'} ${name}`, () => assert.equal(looksLikeRecords(text), expected));
  }
});
