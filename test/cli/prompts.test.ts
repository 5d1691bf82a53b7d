import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { crates, cratesAnswer, CURE, jsonLines, OLD_PROMPT, proposing } from '../prompts/support';
import { eventually } from '../support/eventually';
import { useScratch } from '../support/scratch';
import { startScriptedJudge, type Script, type ScriptedJudge } from '../support/scripted-judge';
import { startCli } from './run-cli';

const curable: Script = ({ prompt }) => cratesAnswer(prompt, prompt.includes(CURE));

describe('steplint try and improve', () => {
  const scratch = useScratch();
  let policy: ScriptedJudge, judge: ScriptedJudge;
  let [run, prompt, output] = ['', '', ''];
  beforeEach(async () => {
    [policy, judge] = [await startScriptedJudge(curable), await startScriptedJudge(() => proposing(CURE))];
    run = scratch.write('run.jsonl', jsonLines(crates(12)));
    prompt = scratch.write('prompt.txt', Buffer.from(`\ufeff${CURE}\r\nBe brief.\r\n`, 'utf16le'));
    output = path.join(scratch.folder, 'new');
  });
  afterEach(() => Promise.all([policy.close(), judge.close()]));

  const start = (command: string, ...args: string[]) =>
    startCli([command, run, '--policy', 'clerk', '--policy-url', policy.url, ...args], {
      STEPLINT_CACHE_DIR: scratch.folder,
      STEPLINT_POLICY_KEY: 'for-the-policy',
      STEPLINT_JUDGE_KEY: 'for-the-judge',
    });
  const startTry = (...args: string[]) => start('try', '--prompt', prompt, '--output', output, ...args);
  const improve = (...args: string[]) =>
    start('improve', '--judge', 'adviser', '--judge-url', judge.url, ...args).ended;
  const keysAt = ({ calls }: ScriptedJudge) => [
    ...new Set(calls.map(({ headers }) => headers.authorization)),
  ];

  it('states the cost, tries the prompt as it was saved, and prints the comparison', async () => {
    const { status, stdout, stderr } = await startTry().ended;
    assert.equal(status, 0, stderr);
    assert.match(stderr, /^This takes 12 calls to clerk, with about \d+ tokens in/);
    assert.match(stdout, /Accuracy +50\.0% +100\.0% +\+50\.0/);
    assert.equal(policy.calls[0]?.body.messages[0]?.content, `${CURE}\nBe brief.`);
    assert.deepEqual(keysAt(policy), ['Bearer for-the-policy']);
  });

  it('shows a failed call in the report and in its status', async () => {
    policy.script = (call) =>
      call.prompt.includes('102 crates') ? { status: 400, text: 'No.' } : curable(call);
    const { status, stdout } = await startTry('--format', 'json').ended;
    const { calls, worse, problems } = JSON.parse(stdout);
    assert.deepEqual([status, calls.failed, worse, problems.length], [2, 1, [], 1]);
  });

  it('keeps its replies when interrupted, and resumes', async () => {
    policy.script = (call) => (call.index < 3 ? curable(call) : { manner: 'hang' });
    const running = startTry('--concurrency', '1');
    await eventually(() => assert.equal(policy.calls.length, 4));
    running.child.kill('SIGINT');
    const { status, stdout } = await running.ended;
    assert.equal(status, 2);
    assert.match(stdout, /Cancelled after 3 of 12 replies/);
    policy.script = curable;
    assert.equal((await startTry().ended).status, 0);
    assert.equal(policy.calls.length, 4 + 9);
  });

  it('prints a diff of a better prompt, with each key sent only to its own server', async () => {
    const { status, stdout, stderr } = await improve('--output', output);
    assert.equal(status, 0, stderr);
    assert.ok(stdout.includes(` ${OLD_PROMPT}\n+${CURE}\n`), stdout);
    assert.equal(readFileSync(output, 'utf8'), `${OLD_PROMPT}\n${CURE}\n`);
    assert.deepEqual([keysAt(policy), keysAt(judge)], [['Bearer for-the-policy'], ['Bearer for-the-judge']]);
  });

  it("writes neither over the user's prompt unasked, nor a prompt that is no better", async () => {
    const refused = await improve('--prompt', prompt, '--output', prompt);
    assert.deepEqual([refused.status, policy.calls.length], [2, 0]);
    assert.match(refused.stderr, /already exists/);
    judge.script = () => proposing('Be kind.');
    const { status, stdout } = await improve('--output', output, '--format', 'json');
    const { prompt: kept, accepted } = JSON.parse(stdout);
    assert.deepEqual([status, kept, accepted, existsSync(output)], [0, OLD_PROMPT, false, false]);
  });

  it('has rollout name its model in the same way', async () => {
    const { status, stderr } = await start('rollout', '--id', 'van-0', '--rollouts', '1').ended;
    assert.equal(status, 0, stderr);
    assert.deepEqual(keysAt(policy), ['Bearer for-the-policy']);
  });
});
