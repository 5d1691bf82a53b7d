import assert from 'node:assert/strict';
import { exec } from 'node:child_process';
import { cpSync, existsSync, readFileSync, symlinkSync, mkdirSync } from 'node:fs';
import path from 'node:path';
import { configSchema } from '../../server/src/workspace/config-schema';
import { parse } from 'jsonc-parser';
import { globSync } from 'tinyglobby';
import { CLI } from '../cli/run-cli';
import { startHub } from '../support/loopback-hub';
import { SERVED_PRM, startVllm } from '../support/loopback-vllm';
import { PROBLEM, SLIPPED_DOCUMENT, SLIPPED_STEPS, SOUND_STEPS } from '../support/plums';
import { useScratch } from '../support/scratch';
import { faulting, startScriptedJudge, type Call } from '../support/scripted-judge';
import { tinyModelFiles } from '../support/tiny-model-files';

const ROOT = path.resolve(__dirname, '../..');
const PAGES = [
  'README.md',
  'CHANGELOG.md',
  'server/model/README.md',
  ...globSync(['docs/*.md', 'media/**/*.md'], { cwd: ROOT }),
];

const textOf = (page: string) => readFileSync(path.join(ROOT, page), 'utf8').replaceAll('\r\n', '\n');
const blocksOf = (page: string, language: string) =>
  [...textOf(page).matchAll(/^```(\w*)\n([^]*?)^```/gm)].flatMap(([, own, code]) =>
    new RegExp(`^(?:${language})$`).test(own) ? code : [],
  );
const commandsOf = (page: string) =>
  blocksOf(page, 'sh|console|').flatMap(
    (code) => code.match(/(?<=^(?:\$ )?)(?:steplint|node dist\/cli\.js) .*/gm) ?? [],
  );

/** As GitHub makes them from the headings. */
const anchorsOf = (page: string): string[] =>
  (textOf(page).match(/(?<=^#+ ).*/gm) ?? []).map((title) =>
    title
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );
const exists = (file: string, anchor?: string): boolean =>
  existsSync(path.join(ROOT, file)) && (anchor === undefined || anchorsOf(file).includes(anchor));

/** Readable as it stands and under each field map that the manual gives. */
function sample(id: string, steps: string[], label: number) {
  const response = steps.join('\n\n');
  const record = {
    id,
    problem: PROBLEM,
    input: PROBLEM,
    steps,
    cot: { generation: response },
    target: '79',
    label,
  };
  return `${JSON.stringify(record)}\n`;
}

/** Enough labels to calibrate on. Every other trace takes a number from nowhere, which no check can prove wrong. */
function labelledRun() {
  return Array.from({ length: 60 }, (_, index) => {
    const [rows, isWrong] = [20 + index, index % 2 === 1];
    const total = isWrong ? 9001 + index : rows * 12;
    const steps = [
      `There are ${rows} rows of 12 plums.`,
      isWrong ? `So there must be ${total} plums.` : `That is ${rows} * 12 = ${total} plums.`,
      `Eating 5 leaves ${total} - 5 = ${total - 5}.`,
    ];
    const problem = PROBLEM.replace('7', String(rows));
    return `${JSON.stringify({ id: `box-${index}`, problem, steps, reference: rows * 12 - 5, label: isWrong ? 1 : -1 })}\n`;
  }).join('');
}

function scriptedReply(call: Call) {
  if (call.steps.length > 0) return faulting({ 2: { directive: 'Multiply again.' } })(call);
  if (/"changes"/.test(call.prompt))
    return '{"changes":[{"instruction":"Check each product.","reason":"One slipped."}]}';
  return /"winner"/.test(call.prompt) ? '{"analysis":"Compared.","winner":"A"}' : 'The answer is 79.';
}

describe('the manual', () => {
  const scratch = useScratch();
  let servers: Awaited<ReturnType<typeof startServers>>;

  async function startServers() {
    const [hub, vllm, judge] = await Promise.all([
      startHub(),
      startVllm(),
      startScriptedJudge(scriptedReply),
    ]);
    hub.publish(SERVED_PRM, tinyModelFiles('trl'));
    return { hub, vllm, judge };
  }
  before(async () => void (servers = await startServers()));
  after(() => Promise.all(Object.values(servers).map((server) => server.close())));

  /** A user's folder with the files that the manual speaks of, and `steplint` on the PATH. */
  function setUp() {
    const [good, bad] = [sample('a', SOUND_STEPS, -1), sample('b', SLIPPED_STEPS, 1)];
    for (const name of [
      'run.jsonl',
      'samples.jsonl',
      'v1.jsonl',
      'v2.jsonl',
      'processbench.jsonl',
      'logs/run.jsonl',
    ])
      scratch.write(name, good + bad);
    scratch.write('labelled.jsonl', labelledRun());
    scratch.write('prompt.txt', 'Check each product.');
    scratch.write('plums.trace', SLIPPED_DOCUMENT);
    for (const [name, content] of Object.entries(tinyModelFiles('trl')))
      scratch.write(`my-trl-checkpoint/${name}`, content);
    cpSync(path.join(ROOT, 'examples'), path.join(scratch.folder, 'examples'), { recursive: true });
    mkdirSync(path.join(scratch.folder, 'bin'));
    symlinkSync(CLI, path.join(scratch.folder, 'bin/steplint'));
    symlinkSync(path.dirname(CLI), path.join(scratch.folder, 'dist'));
    symlinkSync(ROOT, path.join(path.dirname(scratch.write('node_modules/.keep', '')), 'steplint'));
  }

  function run(command: string): Promise<{ status: number | string | undefined; stderr: string }> {
    const env = {
      ...process.env,
      PATH: path.join(scratch.folder, 'bin') + path.delimiter + process.env.PATH,
      STEPLINT_CACHE_DIR: path.join(scratch.folder, 'cache'),
      HF_HOME: path.join(scratch.folder, 'hf'),
      HF_ENDPOINT: servers.hub.url,
    };
    const local = command
      .replace(/(?<=--(?:judge|policy)-url )\S+/g, servers.judge.url)
      .replace(/(?<=--model-url )\S+/, servers.vllm.url);
    return new Promise((resolve) =>
      exec(local, { cwd: scratch.folder, env }, (error, _, stderr) =>
        resolve({ status: error ? (error.code ?? error.signal) : 0, stderr }),
      ),
    );
  }

  /** These exit with 1 for the slip in the files. Any other status but 0 is a failure. */
  const FINDS_ERRORS = /^(steplint|node dist\/cli\.js) (check|critique) |--fail-on-regression/;

  for (const page of PAGES.filter((each) => commandsOf(each).length > 0)) {
    it(`has commands that run, in ${page}`, async () => {
      setUp();
      for (const command of commandsOf(page)) {
        const { status, stderr } = await run(command);
        const isFine = status === 0 || (status === 1 && FINDS_ERRORS.test(command));
        assert.ok(isFine, `${command}\nexited with ${status}\n${stderr}`);
        assert.doesNotMatch(stderr, /^\s+at .*:\d+:\d+/m);
      }
    }).timeout(180_000);
  }

  it('has a first library example that prints what it says', async () => {
    setUp();
    const [code = ''] = blocksOf('docs/library.md', 'js');
    scratch.write('example.mjs', code);
    assert.deepEqual(await run('node example.mjs > printed.txt'), { status: 0, stderr: '' });
    const [first] = readFileSync(path.join(scratch.folder, 'printed.txt'), 'utf8').split('\n');
    assert.ok(code.includes(`// ${first}\n`), first);
  });

  it('shows only valid configs, and names only npm scripts that exist', () => {
    const { scripts } = JSON.parse(textOf('package.json'));
    for (const page of PAGES) {
      for (const code of blocksOf(page, 'jsonc').filter((each) => /"(gates|rules|fields)"/.test(each)))
        configSchema.parse(parse(code));
      for (const [, name] of textOf(page).matchAll(/npm run ([\w:]+)/g))
        assert.ok(name in scripts, `${page}: ${name}`);
    }
  });

  it('has no link to a missing file or heading', () => {
    const broken = PAGES.flatMap((page) =>
      [...textOf(page).matchAll(/\]\((?!\w+:)([^)#\s]*)(?:#([^)]+))?\)/g)].flatMap(([link, file, anchor]) =>
        exists(file ? path.join(path.dirname(page), file) : page, anchor) ? [] : `${page}: ${link}`,
      ),
    );
    assert.deepEqual(broken, []);
  });

  it('has every page and heading that the source points to', () => {
    const sources = globSync(['package.json', 'media/*.json', '{client,server,scripts}/**/*.{ts,tsx,py}'], {
      cwd: ROOT,
      ignore: '**/.*/**',
    });
    const broken = sources.flatMap((source) =>
      [...textOf(source).matchAll(/(docs\/[\w-]+\.md)(?:#([\w-]+))?/g)].flatMap(
        ([link, page = '', anchor]) => (exists(page, anchor) ? [] : `${source}: ${link}`),
      ),
    );
    assert.deepEqual(broken, []);
  });

  it('names only source paths that exist', () => {
    const SOURCE_PATH =
      /(?<=`)(?:client|server|scripts|test|core|formats|models|workspace|analysis|features|adapters)\/[\w./-]*(?:\/|\.\w+)(?=`)/g;
    const missing = PAGES.flatMap((page) =>
      (textOf(page).match(SOURCE_PATH) ?? []).flatMap((named) =>
        exists(named) || exists(`server/src/${named}`) ? [] : `${page}: ${named}`,
      ),
    );
    assert.deepEqual(missing, []);
  });
});
