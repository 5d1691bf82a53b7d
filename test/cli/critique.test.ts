import assert from 'node:assert/strict';
import path from 'node:path';
import { requireConsent } from '../../server/src/adapters/cli/run/judging';
import type {
  CritiquedTrace,
  Failure,
  PromptSuggestion,
  Usage,
} from '../../server/src/adapters/library/index';
import { FAULT, outcomes, STEPS, targetOf } from '../judges/support';
import { recordOf, SLIPPED_STEPS } from '../support/plums';
import { useScratch } from '../support/scratch';
import { faulting, SCRIPTED_MODEL, startScriptedJudge, type ScriptedJudge } from '../support/scripted-judge';
import { runCli, startCli } from './run-cli';

interface Printed {
  traces: CritiquedTrace[];
  problems: Failure[];
  usage: Usage;
  promptSuggestion: PromptSuggestion | null;
}

describe('steplint critique', () => {
  const scratch = useScratch();
  let server: ScriptedJudge;
  beforeEach(async () => (server = await startScriptedJudge(faulting({ 2: FAULT }))));
  afterEach(() => server.close());

  const start = (command: string, text: string, args: string[], env = {}) =>
    startCli(
      [
        command,
        scratch.write('run.jsonl', text),
        '--judge-url',
        server.url,
        '--judge',
        SCRIPTED_MODEL,
        ...args,
      ],
      { STEPLINT_CACHE_DIR: path.join(scratch.folder, 'cache'), STEPLINT_JUDGE_KEY: '', ...env },
    );
  const asJson = async (text: string, args: string[] = [], env = {}) => {
    const result = await start('critique', text, ['--format', 'json', ...args], env).ended;
    return { ...result, ...(JSON.parse(result.stdout) as Printed) };
  };

  it('prints the check report with a critique on each step, and progress on stderr', async () => {
    const { status, traces, problems, usage, stderr } = await asJson(targetOf().text);
    assert.deepEqual([status, problems, usage.calls], [0, [], 1]);
    const { verdict, reason, directive } = traces[0]!.steps[1]!.critique!;
    assert.deepEqual([verdict, reason, directive], ['incorrect', FAULT.reason, FAULT.directive]);
    assert.match(stderr, /Judging: call 1 of about 1\n[^]*1 call, 100 tokens in and 20 out/);
  });

  it('says that it stopped at the first error of a long trace, which is no failure', async () => {
    const steps = [...STEPS, ...Array.from({ length: 97 }, (_, at) => `Ada looks into basket ${at}.`)];
    const { status, stdout, stderr } = await start('critique', targetOf(steps).text, []).ended;
    assert.equal(status, 0);
    assert.match(
      stdout,
      /first error in step 2 · the judge stopped early, leaving \d+ later steps\s+unjudged/,
    );
    assert.doesNotMatch(stdout + stderr, /failed/);
  });

  it('exits with 1 on a proved error that the judge passed', async () => {
    server.script = faulting();
    const { status, traces } = await asJson(recordOf('plums', SLIPPED_STEPS));
    assert.deepEqual(
      [status, traces[0]!.steps[1]!.critique, traces[0]!.steps[1]!.label],
      [1, null, 'incorrect'],
    );
  });

  it('reports the configured gates, as check does', async () => {
    scratch.write('steplint.jsonc', JSON.stringify({ version: 1, gates: [{ kind: 'no-proved-error' }] }));
    const { traces } = await asJson(recordOf('plums', SLIPPED_STEPS));
    assert.deepEqual(
      traces[0]!.gates?.map(({ status }) => status),
      ['failed'],
    );
  });

  it('exits with 2 when the judge fails on one trace, and reports them all in order', async () => {
    server.script = (call) => (call.prompt.includes('Cursed') ? 'No idea.' : faulting()(call));
    const text = targetOf(['Cursed.'], { id: 'a' }).text + targetOf(STEPS, { id: 'b' }).text;
    const { status, traces, problems } = await asJson(text);
    assert.deepEqual([status, traces.map(outcomes)], [2, [['failed'], ['correct', 'correct', 'correct']]]);
    assert.match(problems[0]!.message, /^Unjudged: .*malformed/);
  });

  it('resumes an interrupted batch without paying twice', async () => {
    const args = ['--concurrency', '1', '--method', 'stepwise'];
    const first = start('critique', targetOf().text, args);
    server.script = (call) => {
      if (call.index !== 2) return faulting()(call);
      first.child.kill('SIGKILL');
      return { manner: 'hang' };
    };
    await first.ended;
    const { status, usage } = await asJson(targetOf().text, args);
    assert.deepEqual([status, usage.cached, usage.calls], [0, 2, 1]);
  });

  it('sends its own key and no other', async () => {
    await asJson(targetOf(['One.']).text, ['--no-cache'], { OPENAI_API_KEY: 'sk-ambient' });
    await asJson(targetOf(['One.']).text, ['--no-cache'], {
      OPENAI_API_KEY: 'sk-ambient',
      STEPLINT_JUDGE_KEY: 'sk-given',
    });
    assert.deepEqual(
      server.calls.map(({ headers }) => headers.authorization),
      [undefined, 'Bearer sk-given'],
    );
  });

  it('takes no endpoint from a config file', async () => {
    scratch.write('steplint.jsonc', JSON.stringify({ version: 1, judgeUrl: server.url }));
    const { status, stderr } = await startCli([
      'critique',
      scratch.write('a.jsonl', targetOf().text),
      '--judge',
      'some-model',
    ]).ended;
    assert.deepEqual([status, server.calls.length], [2, 0]);
    assert.match(stderr, /neither a folder nor a hub id.*--judge-url/);
  });

  it("names the server's models if none is chosen, and refuses a bad number", async () => {
    const { status, stderr } = await startCli(['critique', 'a.jsonl', '--judge-url', server.url]).ended;
    assert.deepEqual([status, stderr.includes(SCRIPTED_MODEL)], [2, true]);
    assert.equal(runCli(['critique', 'a.jsonl', '--timeout', '0']).status, 2);
  });

  it("shows people the critique and a prompt change, with the judge's text made harmless", async () => {
    const changes = [{ reason: 'It misread.', instruction: 'Name the \u001b[2Joperation first.' }];
    server.script = (call) =>
      call.steps.length > 0 ? faulting({ 2: FAULT })(call) : JSON.stringify({ changes });
    const { stdout } = await start('critique', targetOf().text, ['--effort', 'vote', '--suggest-prompt'])
      .ended;
    assert.match(
      stdout,
      /is backwards[^]*Judge: incorrect \(2 incorrect\)[^]*Rewrite: Giving[^]*Add: Name the/,
    );
    assert.ok(!stdout.includes('\u001b'));
  });

  it('is measured by eval as a scorer is, and is not shown the labels', async () => {
    server.script = (call) => faulting(call.prompt.includes('adds them') ? { 2: {} } : {})(call);
    const text =
      targetOf(STEPS, { label: 1 }).text + targetOf([STEPS[0]!, 'She keeps 7.'], { id: 'b', label: -1 }).text;
    const { status, stdout } = await start('eval', text, ['--format', 'json']).ended;
    const { f1, stepAuc, scorer, blind } = JSON.parse(stdout);
    assert.deepEqual([status, f1, stepAuc, scorer, 'f1' in blind], [0, 100, 1, SCRIPTED_MODEL, true]);
    assert.ok(server.calls.every(({ prompt }) => !prompt.includes('label')));
  });

  it('leaves a trace that the judge failed on out of eval, and exits with 2', async () => {
    server.script = (call) => (call.prompt.includes('Cursed') ? 'No idea.' : faulting()(call));
    const text = targetOf(['Cursed.'], { label: 0 }).text + targetOf(['Fine.'], { id: 'b', label: -1 }).text;
    const { status, stdout } = await start('eval', text, ['--format', 'json']).ended;
    assert.deepEqual([status, JSON.parse(stdout).traces, server.calls.length], [2, 1, 3]);
  });
});

describe('consent to a batch, away from a terminal', () => {
  const { isTTY } = process.stdin;
  before(() => (process.stdin.isTTY = false));
  after(() => (process.stdin.isTTY = isTTY));
  const hosted = {
    judge: 'm',
    judgeUrl: 'https://judge.test/v1',
    method: 'stepwise',
    effort: 'vote',
    cache: true,
  } as const;
  const many = { fewest: 80, most: 120 };

  it('is needed for many calls to another machine', () =>
    assert.rejects(requireConsent(many, hosted), /about 80 to 120 calls.*--yes/));

  it('is taken as given with --yes, for a small job, and for this machine', async () => {
    await assert.doesNotReject(requireConsent(many, { ...hosted, yes: true }));
    await assert.doesNotReject(requireConsent({ fewest: 40, most: 60 }, hosted));
    await assert.doesNotReject(requireConsent(many, { ...hosted, judgeUrl: 'http://127.0.0.1:1' }));
  });
});
