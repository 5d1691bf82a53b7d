import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import type { TryResult } from '../../server/src/adapters/library/index';
import { startCli } from '../cli/run-cli';
import { jsonLines } from '../prompts/support';
import { useScratch } from '../support/scratch';
import { install, MODEL } from './install';
import { llamaCpp, type RealServer } from './servers';

const PROMPT = 'Answer in one short sentence.';
const RUN = [
  { id: 'capital', problem: 'What is the capital of France?', response: 'Answer: Lyon', reference: 'Paris' },
  { id: 'sum', problem: 'What is 2 + 2?', response: '2 + 2 = 5.\n\nAnswer: 5', reference: '4' },
];

describe(`steplint try, with ${MODEL} in ${llamaCpp.name}`, () => {
  const scratch = useScratch();
  let server: RealServer;
  before(async function () {
    if ((await install(llamaCpp.program)) !== null) this.skip();
    server = await llamaCpp.start();
  });
  after(() => server?.kill());

  it('writes a run that pairs with the old one, and mends an answer', async () => {
    const output = path.join(scratch.folder, 'new.jsonl');
    const files = [
      scratch.write('run.jsonl', jsonLines(RUN)),
      '--prompt',
      scratch.write('prompt.txt', PROMPT),
    ];
    const policy = [
      '--policy',
      MODEL,
      '--policy-url',
      server.url,
      '--temperature',
      '0',
      '--max-tokens',
      '40',
    ];
    const { status, stdout, stderr } = await startCli(
      ['try', ...files, ...policy, '--output', output, '--format', 'json'],
      { STEPLINT_CACHE_DIR: scratch.folder, STEPLINT_POLICY_KEY: '' },
    ).ended;
    assert.equal(status, 0, stderr);
    const { pairs, better, calls, usage } = JSON.parse(stdout) as TryResult;
    assert.deepEqual([pairs.length, calls.answered], [2, 2]);
    assert.ok(better.includes('capital') && usage.outputTokens > 0, readFileSync(output, 'utf8'));
  });
});
