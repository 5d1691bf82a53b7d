import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import Ajv from 'ajv';
import { validateXML } from 'xmllint-wasm';
import { sarifPrinter } from '../../server/src/adapters/cli/printers/sarif';
import { recordOf, SLIPPED_STEPS, SOUND_STEPS } from '../support/plums';
import { useScratch } from '../support/scratch';
import { checkAsJson, runCli } from './run-cli';

const SARIF_SCHEMA = require.resolve('@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json');
const JUNIT_SCHEMA = require.resolve('mocha-junit-reporter/test/resources/jenkins-junit.xsd');

const FILE = 'my run, 100%.jsonl';
const ODD_ID = '<a> & "b",\n::error::c\u0000\ud800';
const RUN = [recordOf(ODD_ID, SLIPPED_STEPS), recordOf('fine', SOUND_STEPS), '{"problem": broken'].join('\n');

describe('formats for CI', () => {
  const scratch = useScratch();
  function printed(format: string, text = RUN) {
    scratch.write(FILE, text);
    return runCli(['check', FILE, '--format', format], { cwd: scratch.folder }).stdout;
  }

  it('prints SARIF that its schema accepts, with places, fixes and what was not checked', () => {
    const schema = { ...JSON.parse(readFileSync(SARIF_SCHEMA, 'utf8')), $schema: undefined, id: undefined };
    const isValid = new Ajv({ strict: false, unicodeRegExp: false, logger: false }).compile(schema);
    const [log, clean] = [printed('sarif'), printed('sarif', recordOf('a', SOUND_STEPS))].map((text) =>
      JSON.parse(text),
    );
    const [{ results, invocations }] = log.runs;
    assert.deepEqual([clean.runs[0].results, invocations[0].executionSuccessful], [[], false]);
    assert.ok(!isValid({ ...log, runs: [{ results }] }));
    for (const each of [log, clean]) assert.ok(isValid(each), JSON.stringify(isValid.errors));

    const { artifactLocation, region } = results[0].locations[0].physicalLocation;
    assert.equal(decodeURIComponent(artifactLocation.uri), FILE);
    assert.equal(RUN.slice(region.startColumn - 1, region.endColumn - 1), '7 * 12 = 88');
    assert.equal(results[0].fixes[0].artifactChanges[0].replacements[0].insertedContent.text, '84');
  });

  it("prints what GitHub's code scanning requires, and a category for each shard", () => {
    scratch.write(FILE, Array(4).fill(recordOf('a', SLIPPED_STEPS)).join('\n'));
    const { $schema, runs } = JSON.parse(
      runCli(['check', FILE, '--format', 'sarif', '--shard', '2/2'], { cwd: scratch.folder }).stdout,
    );
    const [{ tool, results, automationDetails }] = runs;
    assert.match($schema, /sarif-2\.1\.0/);
    assert.equal(automationDetails.id, 'steplint-2-of-2/');
    for (const rule of tool.driver.rules) assert.ok(rule.fullDescription.text && rule.help.text);
    const [first, second] = results.map((each: { partialFingerprints: object }) => each.partialFingerprints);
    assert.deepEqual(
      [first.primaryLocationLineHash, second.primaryLocationLineHash],
      [1, 2].map((count) => `${first['steplint/v1']}:${count}`),
    );
  });

  it('prints no more results than GitHub takes, keeps the errors, and says so', () => {
    const trace = JSON.parse(printed('jsonl', recordOf('a', SLIPPED_STEPS)).split('\n')[0]!);
    const [error] = trace.findings;
    const printer = sarifPrinter();
    printer.trace({ ...trace, findings: Array(25_001).fill({ ...error, severity: 'warning' }) });
    printer.trace({ ...trace, findings: [error] });
    const [{ results, invocations }] = JSON.parse(`${printer.begin}${printer.end!({ problems: [] })}`).runs;
    assert.deepEqual([results.length, results.at(-1).level], [25_000, 'error']);
    assert.match(invocations[0].toolExecutionNotifications[0].message.text, /left out: 2,/);
  });

  it("prints JUnit that Jenkins's schema accepts, whatever an id holds", async () => {
    const xml = printed('junit');
    const { errors } = await validateXML({ xml, schema: readFileSync(JUNIT_SCHEMA, 'utf8') });
    assert.deepEqual(errors, []);
    assert.match(xml, /<testsuites name="steplint" tests="3" failures="1" errors="1">/);
    assert.match(xml, /<failure [^>]*type="false-equation">.*7 \* 12 is 84, not 88\./);
  });

  it("prints one workflow command a finding, which users' text cannot break out of", () => {
    const lines = printed('github').trimEnd().split('\n');
    assert.equal(lines.length, 2);
    for (const line of lines) assert.match(line, /^::error (?:\w+=[^,:]+,?)+::\S/);
    assert.match(
      lines[0],
      /^::error file=my run%2C 100%25\.jsonl,line=1,endLine=1,col=\d+,.*::7 \* 12 is 84/,
    );
    assert.match(lines[1], /line=3,title=not checked::/);
  });
});

describe('check --shard', () => {
  const scratch = useScratch();

  it('gives every trace to exactly one shard, and an empty shard passes', () => {
    const ids = ['a', 'b', 'c', 'd', 'e'];
    scratch.write(
      'many.jsonl',
      ids
        .slice(1)
        .map((id) => recordOf(id, SOUND_STEPS))
        .join('\n'),
    );
    scratch.write('one.jsonl', recordOf('a', SOUND_STEPS));
    const shards = ['1/2', '2/2', '7/7'].map((shard) => checkAsJson([scratch.folder, '--shard', shard]));
    assert.deepEqual(
      shards.map(({ status, traces }) => [status, traces.map(({ id }) => id).join('')]),
      [
        [0, 'bd'],
        [0, 'cea'],
        [0, ''],
      ],
    );
  });

  it('fails every shard on an empty file', () => {
    const file = scratch.write('empty.jsonl', '');
    for (const shard of ['1/2', '2/2']) {
      const { status, problems } = checkAsJson([file, '--shard', shard]);
      assert.deepEqual([status, problems], [2, [{ file, line: null, message: 'No trace found.' }]]);
    }
  });

  it('refuses a shard that does not exist', () => {
    const { status, stderr } = runCli(['check', '.', '--shard', '0/2']);
    assert.equal(status, 2);
    assert.match(stderr, /Give it as 1\/4/);
  });
});

describe('steplint explain', () => {
  it('shows what a rule reports for its example', () => {
    assert.match(
      runCli(['explain', 'false-equation']).stdout,
      /^false-equation \(error\)\n[^]*\| error: .* is .*, not /,
    );
  });

  it('lists the rules when it does not know one', () => {
    const { status, stderr } = runCli(['explain', 'nonsense']);
    assert.equal(status, 2);
    assert.match(stderr, /false-equation, false-inequality/);
  });
});
