import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import Ajv from 'ajv';
import { configSchemaText } from '../../scripts/config-schema';
import { recordOf, SLIPPED_DOCUMENT, SLIPPED_STEPS, SOUND_STEPS } from '../support/plums';
import { useScratch } from '../support/scratch';
import { checkAsJson, runCli } from './run-cli';

const OTHER_SLIP = ['That is 7 * 12 = 84 plums.', 'Eating 5 leaves 84 - 5 = 78.'];

describe('rule levels and thresholds', () => {
  const scratch = useScratch();
  const checkWith = (config: object, text = SLIPPED_DOCUMENT) => {
    scratch.write('steplint.jsonc', JSON.stringify(config));
    return checkAsJson([scratch.write('logs/a.trace', text)]);
  };

  it('turns a rule off, with the marks that rest on it, and changes no score', () => {
    const before = checkWith({}).traces[0];
    const { status, traces } = checkWith({ rules: { 'false-equation': 'off' } });
    assert.deepEqual([status, traces[0].findings, traces[0].severity], [0, [], null]);
    assert.deepEqual([traces[0].steps[1].label, traces[0].steps[2].buildsOn], ['uncertain', null]);
    assert.deepEqual([traces[0].score, traces[0].firstError], [before.score, before.firstError]);
  });

  it('lowers a rule, which --fix then leaves alone', () => {
    const { status, traces } = checkWith({ rules: { 'false-equation': 'warning' } });
    assert.deepEqual([status, traces[0].findings[0].severity], [0, 'warning']);
    const file = path.join(scratch.folder, 'logs/a.trace');
    runCli(['check', file, '--fix']);
    assert.equal(readFileSync(file, 'utf8'), SLIPPED_DOCUMENT);
  });

  it("puts the user's thresholds before the scorer's", () => {
    const sound = recordOf('a', SOUND_STEPS);
    scratch.write('steplint.jsonc', '{ "thresholds": { "warning": 1, "firstError": 1 } }');
    const [trace] = checkAsJson([scratch.write('a.jsonl', sound)]).traces;
    assert.deepEqual([trace.findings[0].rule, trace.firstError], ['doubtful-step', 0]);
    assert.match(trace.findings[0].message, /may be wrong/);
  });

  it("applies the working folder's config to standard input", () => {
    scratch.write('steplint.jsonc', '{ "rules": { "false-equation": "info" } }');
    const { traces } = checkAsJson(['-'], { cwd: scratch.folder, input: SLIPPED_DOCUMENT });
    assert.equal(traces[0].findings[0].severity, 'info');
  });

  it('names a rule that does not exist, and leaves the exit status alone', () => {
    const { status, stderr, traces } = checkWith({ rules: { 'false-equations': 'off' } });
    assert.deepEqual([status, traces[0].findings.length], [1, 1]);
    assert.match(stderr, /steplint\.jsonc.*false-equations/);
  });

  it('publishes a schema that accepts and refuses what the reader does', () => {
    const published = readFileSync(path.join(__dirname, '../../media/steplint.schema.json'), 'utf8');
    assert.ok(published.replaceAll('\r\n', '\n') === configSchemaText(), 'Run: npm run generate');
    const isValid = new Ajv({ strict: false }).compile(JSON.parse(published));
    assert.ok(isValid({ version: 1, rules: { loop: 'off' }, gates: [{ kind: 'has-answer' }] }));
    assert.ok(isValid({ fields: { '*.csv': { response: 'output' } }, thresholds: { warning: 0.3 } }));
    for (const bad of [{ rules: { loop: 'loud' } }, { thresholds: { warning: 30 } }, { version: 2 }]) {
      assert.ok(!isValid(bad), JSON.stringify(bad));
    }
  });
});

describe('steplint dismiss', () => {
  const scratch = useScratch();
  const run = (...args: string[]) => runCli(args, { cwd: scratch.folder });
  const check = (...args: string[]) => checkAsJson(args, { cwd: scratch.folder });

  it('makes a baseline that survives a new name, order and layout, and lets new findings fail', () => {
    scratch.write('old.jsonl', recordOf('a', SLIPPED_STEPS));
    assert.match(
      run('dismiss', 'old.jsonl', '--all').stderr,
      /^Dismissed 1 finding in .*steplint\.dismissed/,
    );
    scratch.write('runs/same.trace', SLIPPED_DOCUMENT.replaceAll('\n', '\r\n'));
    const { status, traces } = check('runs/same.trace');
    assert.deepEqual([status, traces[0].findings.length, traces[0].dismissed.length], [0, 0, 1]);
    assert.match(traces[0].summary, /^1 dismissed · .* no other step proved wrong/);
    assert.equal(check('runs/same.trace', '--show-dismissed').status, 1);

    scratch.write('new.jsonl', [recordOf('b', OTHER_SLIP), recordOf('c', SLIPPED_STEPS)].join('\n'));
    const { stderr, status: newStatus } = run('check', 'new.jsonl');
    assert.equal(newStatus, 1);
    assert.match(stderr, /1 error, 0 warnings, 1 dismissed/);
  });

  it('dismisses one finding, keeps --fix off it, and undoes that', () => {
    const text = [recordOf('a', SLIPPED_STEPS), recordOf('b', OTHER_SLIP)].join('\n');
    scratch.write('run.jsonl', text);
    const [{ fingerprint }] = check('run.jsonl').traces[0].findings;
    run('dismiss', 'run.jsonl', '--fingerprint', fingerprint);
    assert.equal(run('check', 'run.jsonl', '--fix', '--unsafe-fixes', '--output', 'fixed.jsonl').status, 0);
    assert.equal(
      readFileSync(path.join(scratch.folder, 'fixed.jsonl'), 'utf8'),
      text.replace('= 78', '= 79'),
    );
    run('dismiss', 'run.jsonl', '--rule', 'false-equation', '--undo');
    assert.ok(!existsSync(path.join(scratch.folder, 'steplint.dismissed')));
  });

  it('reads a list of version 1', () => {
    const entry = { fingerprint: '2b5343033074f231', rule: 'false-equation', quote: '7 * 12 = 88' };
    scratch.write('steplint.dismissed', `{"steplint":"dismissals","version":1}\n${JSON.stringify(entry)}\n`);
    scratch.write('a.trace', SLIPPED_DOCUMENT);
    assert.equal(check('a.trace').traces[0].dismissed.length, 1);
  });

  it('hides nothing with a list that it cannot read, and leaves the list alone', () => {
    const later = '{"steplint":"dismissals","version":2}\n';
    const list = scratch.write('steplint.dismissed', later);
    scratch.write('a.trace', SLIPPED_DOCUMENT);
    const { status, traces } = check('a.trace');
    assert.deepEqual([status, traces[0].findings.length], [2, 1]);
    assert.equal(run('dismiss', 'a.trace', '--all').status, 2);
    assert.equal(readFileSync(list, 'utf8'), later);
  });

  it('wants to be told which findings', () => {
    const { status, stderr } = run('dismiss', 'a.trace');
    assert.deepEqual([status, stderr], [2, 'steplint: Give --all, --rule or --fingerprint.\n']);
  });
});
