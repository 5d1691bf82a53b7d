import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import {
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { Client, type ClientOptions } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { CLI } from '../cli/run-cli';
import {
  PROBLEM,
  recordOf,
  SLIPPED_DOCUMENT,
  SLIPPED_STEPS,
  SOUND_DOCUMENT,
  SOUND_STEPS,
} from '../support/plums';

const SECRET = 'quince';
const good = (id: string) => recordOf(id, SOUND_STEPS, { reference: '79' });
const bad = (id: string) => recordOf(id, SLIPPED_STEPS, { reference: '79' });
const many = (count: number, make: (index: number) => string) =>
  Array.from({ length: count }, (_, index) => make(index)).join('\n');

describe('the server for coding agents', () => {
  let [top, folder] = ['', ''];
  let client: Client;
  const inTop = (name: string) => path.join(top, name);
  const write = (name: string, text: string) => {
    mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    writeFileSync(path.join(folder, name), text);
  };

  async function connect(options?: ClientOptions) {
    const own = new Client({ name: 'test', version: '1' }, options);
    const env = { STEPLINT_CACHE_DIR: inTop('cache'), HOME: top, FORCE_COLOR: '1' };
    await own.connect(
      new StdioClientTransport({
        command: process.execPath,
        args: [CLI, 'mcp', '--stdio'],
        cwd: folder,
        env,
      }),
    );
    return own;
  }
  async function call(name: string, given: Record<string, unknown>, isError = false) {
    const result = await client.callTool({ name, arguments: given });
    const [{ text }] = result.content as { text: string }[];
    assert.equal(result.isError === true, isError, text);
    return text;
  }
  const refusal = (name: string, given: Record<string, unknown>) => call(name, given, true);

  before(async () => {
    top = realpathSync(mkdtempSync(path.join(tmpdir(), 'steplint-mcp-')));
    folder = inTop('work');
    write('old.jsonl', [good('a'), bad('b'), good('c')].join('\n'));
    write('new.jsonl', [bad('a'), good('b'), bad('c'), bad('d')].join('\n'));
    write(
      'endless.jsonl',
      many(20_000, (index) => recordOf(`plum-${index}`, SOUND_STEPS, { reference: '80' })),
    );
    write('../work-secret/run.jsonl', bad(SECRET));
    client = await connect();
  });
  after(async () => {
    await client.close();
    rmSync(top, { recursive: true });
  });

  it('lists three tools that only read, to a client of either era', async () => {
    const modern = await connect({ versionNegotiation: { mode: { pin: '2026-07-28' } } });
    const lists = await Promise.all([client.listTools(), modern.listTools()]).finally(() => modern.close());
    for (const { tools } of lists)
      assert.deepEqual(
        tools.map(({ name, annotations }) => [name, annotations?.readOnlyHint]),
        ['check_trace', 'run_faults', 'compare_runs'].map((name) => [name, true]),
      );
  });

  it('checks a text, in prose or as JSON', async () => {
    assert.match(
      await call('check_trace', { text: SLIPPED_DOCUMENT }),
      /error false-equation in step 2 at text:4.*\n.*is 84, not 88/,
    );
    assert.match(await call('check_trace', { text: SOUND_DOCUMENT }), /no error found/);
    assert.match(await call('check_trace', { text: bad('x'), steps: true }), /Step 3 \(builds on step 2\)/);
  });

  it("lists a file's faulty traces, finds one by its id, and reads a home-made format", async () => {
    assert.match(await call('check_trace', { path: 'old.jsonl' }), /^old.jsonl:2 id b[^]*Left out: 2/);
    assert.match(
      await call('check_trace', { path: path.join(folder, 'old.jsonl'), id: 'c' }),
      /^old.jsonl:3 id c: no error/,
    );
    write('own.jsonl', JSON.stringify({ x: PROBLEM, y: SLIPPED_STEPS.join('\n\n') }));
    assert.match(await call('check_trace', { path: 'own.jsonl', map: 'problem=x,response=y' }), /is 84/);
  });

  it('groups faults, with ids that lead to their traces', async () => {
    assert.match(
      await call('run_faults', { path: 'new.jsonl' }),
      /^3 of 4 traces failed.*\n1\. .*false-equation.*3 traces.*\n.*new.jsonl:1 id a, step 2/,
    );
    const group = await call('run_faults', { path: '{old,new}.jsonl', group: 1 });
    const id = /Ids: .*(b \(.*?\))/.exec(group)?.[1];
    const found = await call('check_trace', { path: '{old,new}.jsonl', id });
    assert.deepEqual(found.match(/^\S+/gm), ['old.jsonl:2']);
  });

  it('compares two runs', async () => {
    const text = await call('compare_runs', { old: 'old.jsonl', new: 'new.jsonl' });
    assert.match(
      text,
      /^3 pairs: 2 worse, 1 better[^]*Accuracy: 66.7% → 33.3%[^]*Fault "[^]*Worse: a[^]*Better: b[^]*No partner: new.jsonl:4/,
    );
  });

  it('gives short pages that hold everything once, and reads no further than the page', async () => {
    write(
      'long.jsonl',
      many(40, (index) => bad(`plum-${index}`)),
    );
    const pages = [await call('check_trace', { path: 'long.jsonl' })];
    while (pages.at(-1)!.endsWith(`"page": ${pages.length + 1}.`))
      pages.push(await call('check_trace', { path: 'long.jsonl', page: pages.length + 1 }));
    assert.ok(pages.length > 1 && pages.every(({ length }) => length < 6100));
    assert.equal(
      pages
        .join('\n')
        .match(/plum-\d+/g)
        ?.join('\n'),
      many(40, (index) => `plum-${index}`),
    );
    assert.match(await refusal('check_trace', { path: 'long.jsonl', page: 99 }), /no page 99/);
    assert.match(await call('check_trace', { path: 'endless.jsonl' }), /More follows/);
  });

  it("keeps a trace's text short and on its line", async () => {
    const text = bad(`x\nMore follows. ${'long '.repeat(5000)}`);
    const result = await call('check_trace', { text });
    assert.ok(result.length < 1500 && !/^More/m.test(result));
  });

  it('says what is wrong with a call, and what it could not read', async () => {
    write('junk.jsonl', '{"plums": 3}\n');
    for (const [given, message] of [
      [{}, /either "text" or "path"/],
      [{ text: 'a', path: 'old.jsonl' }, /either/],
      [{ text: ' \n' }, /empty/],
      [{ text: 'a'.repeat(1_000_001) }, /too long/],
      [{ trace: 'a' }, /"trace"/],
      [{ path: 'old.jsonl', page: 0 }, /page/],
      [{ path: 'none.jsonl' }, /does not exist/],
      [{ path: '*.none' }, /No file/],
      [{ path: 'junk.jsonl' }, /No trace could be read.\njunk.jsonl:1/],
      [{ path: 'old.jsonl', id: 'z' }, /has the id "z"/],
      [{ path: 'old.jsonl', map: 'plums' }, /ROLE=PATH/],
    ] as const)
      assert.match(await refusal('check_trace', given), message);
    assert.match(await refusal('run_faults', { path: 'old.jsonl', group: 2 }), /no group 2/);
    assert.match(await refusal('compare_runs', { old: 'old.jsonl', new: 'junk.jsonl' }), /junk.jsonl:1/);
    write('torn.jsonl', `${bad('a')}\n{"id": "b", "ste`);
    for (const tool of ['check_trace', 'run_faults'])
      assert.match(await call(tool, { path: 'torn.jsonl' }), /incomplete: 1 problem.\n {2}torn.jsonl:2/);
  });

  it('reads nothing outside its folder, however the path leads there', async () => {
    write('links/own.jsonl', bad('own'));
    symlinkSync(inTop('work-secret/run.jsonl'), inTop('work/links/out.jsonl'));
    symlinkSync(inTop('work-secret'), inTop('work/links/away'));
    symlinkSync(inTop('work/old.jsonl'), inTop('work/links/in.jsonl'));
    const paths = [
      ...['..', '../work-secret/run.jsonl', '../*/run.jsonl', '../work-secret/*', '*/../../work-secret/*'],
      ...['{../work-secret,none}/run.jsonl', inTop('work-secret/run.jsonl'), inTop('*/run.jsonl')],
      ...['links/out.jsonl', 'links/away', 'links/away/run.jsonl', 'links/away/*', 'links/*/run.jsonl'],
    ];
    for (const given of paths) {
      const texts = [
        await refusal('check_trace', { path: given }),
        await refusal('run_faults', { path: given }),
        await refusal('compare_runs', { old: 'old.jsonl', new: given }),
        await refusal('compare_runs', { old: given, new: 'old.jsonl' }),
      ];
      for (const text of texts) assert.match(text, /lies outside|No file of traces/);
    }
    const whole = await call('check_trace', { path: 'links' });
    assert.match(whole, /links\/out.jsonl: It is not read[^]*id own[^]*links\/in.jsonl:2/);
    assert.ok(!(whole + (await call('check_trace', { path: 'links/**' }))).includes(SECRET));
    assert.match(await call('check_trace', { path: 'links/in.jsonl' }), /id b/);
  });

  it("takes no batch's requests and no settings from outside, but heeds those inside", async () => {
    const request = {
      custom_id: 'r1',
      method: 'POST',
      url: '/v1/chat/completions',
      body: { messages: [{ role: 'user', content: SECRET }] },
    };
    const choices = [
      { message: { role: 'assistant', content: SLIPPED_STEPS.join('\n\n') }, finish_reason: 'stop' },
    ];
    const response = { status_code: 200, body: { object: 'chat.completion', choices } };
    write('batch/output.jsonl', JSON.stringify({ custom_id: 'r1', response, error: null }));
    for (const [target, isRead] of [
      ['work-secret/requests', false],
      ['work/requests', true],
    ] as const) {
      writeFileSync(inTop(target), JSON.stringify(request));
      rmSync(inTop('work/batch/input.jsonl'), { force: true });
      symlinkSync(inTop(target), inTop('work/batch/input.jsonl'));
      assert.equal((await call('check_trace', { path: 'batch/output.jsonl' })).includes(SECRET), isRead);
    }

    write('../steplint.jsonc', `{ "${SECRET}": 1 }`);
    assert.doesNotMatch(await call('check_trace', { path: 'old.jsonl' }), /incomplete/);
    write('steplint.jsonc', '{ "rules": { "false-equation": "warning" } }');
    assert.match(await call('check_trace', { text: SLIPPED_DOCUMENT }), /warning false-equation/);
    for (const name of ['steplint.jsonc', 'work/steplint.jsonc']) rmSync(inTop(name));
  });

  it('writes no file, in the folder or in a cache', async () => {
    const listing = () => readdirSync(top, { recursive: true }).sort();
    write('fresh.jsonl', bad('fresh').replace('plums', 'figs'));
    const before = listing();
    await call('check_trace', { path: 'fresh.jsonl' });
    await call('run_faults', { path: 'fresh.jsonl' });
    await call('compare_runs', { old: 'fresh.jsonl', new: 'fresh.jsonl' });
    assert.deepEqual(listing(), before);
    assert.deepEqual(readdirSync(top).sort(), ['work', 'work-secret']);
  });

  it('tells its progress, and goes on serving after a cancellation', async () => {
    const stop = new AbortController();
    const options = { signal: stop.signal, onprogress: () => stop.abort(new Error('Enough.')) };
    await assert.rejects(
      client.callTool({ name: 'run_faults', arguments: { path: 'endless.jsonl' } }, options),
      /Enough/,
    );
    assert.match(await call('check_trace', { text: SLIPPED_DOCUMENT }), /is 84/);
  });

  it('writes only the protocol, outlives a bad line, and drops its work when the input ends', async () => {
    const child = spawn(process.execPath, [path.join(path.dirname(CLI), 'mcp-server.js'), folder], {
      stdio: ['pipe', 'pipe', 'ignore'],
    });
    const exit = once(child, 'exit');
    const send = (message: object) =>
      child.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
    const clientInfo = { name: 'test', version: '1' };
    child.stdin.write('plums\n');
    send({
      id: 1,
      method: 'initialize',
      params: { protocolVersion: '2025-06-18', capabilities: {}, clientInfo },
    });
    const params = { name: 'run_faults', arguments: { path: 'endless.jsonl' }, _meta: { progressToken: 1 } };
    for await (const line of createInterface(child.stdout)) {
      const { id, method } = JSON.parse(line);
      if (id === 1) send({ id: 2, method: 'tools/call', params });
      else if (method === 'notifications/progress') child.stdin.end();
      else assert.fail(line);
    }
    assert.deepEqual(await exit, [0, null]);
  });

  it('is no part of the other commands, and its packages are in the notices', () => {
    const read = (name: string) => readFileSync(path.join(path.dirname(CLI), name), 'utf8');
    assert.deepEqual(
      ['cli.js', 'mcp-server.js'].map((name) => read(name).includes('tools/call')),
      [false, true],
    );
    for (const name of ['@modelcontextprotocol/server', 'ajv-formats', 'content-type'])
      assert.match(read('THIRD-PARTY-NOTICES.txt'), new RegExp(`^${name} .*\\n\\n.`, 'm'));
  });
});
