import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { Uint8ArrayReader, ZipReader } from '@zip.js/zip.js';
import lock from '../../package-lock.json';
import manifest from '../../package.json';
import type { Report } from '../../server/src/protocol/report';
import { useScratch } from '../support/scratch';

const ROOT = path.resolve(__dirname, '../..');
const TRACE = 'Problem: What is 6 * 14 - 9?\n1. 6 * 14 = 86.\n2. 86 - 9 = 77.\nAnswer: 77\n';
const PROGRAM = `import { Engine, type Report } from 'steplint';
import * as library from 'steplint';
// @ts-expect-error Only its type is exported.
void library.Critic;
// @ts-expect-error A report is typed throughout.
void ((report: Report): string => report.traces[0].steps[0].score);
const report: Report = await new Engine().checkText(${JSON.stringify(TRACE)}, { name: 'a.trace' });
console.log(report.traces[0]?.findings[0]?.rule);
`;

/** npm hands this checkout's .npmrc down to its scripts, and a user has none of it. */
const env = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^npm_config_(local_prefix|save_exact)/i.test(name)),
);

const run = (cwd: string, command: string, ...args: string[]) =>
  execFileSync(command, args, { cwd, env, encoding: 'utf8', stdio: ['ignore', 'pipe', 'pipe'] });

describe('installing', () => {
  const scratch = useScratch();
  const installed = (...parts: string[]) => path.join(scratch.folder, 'node_modules', ...parts);

  function installAndUse(source: string) {
    scratch.write('package.json', '{ "type": "module" }');
    run(scratch.folder, 'npm', 'install', '--no-audit', '--no-fund', source);
    assert.deepEqual(
      readdirSync(installed()).filter((name) => !name.startsWith('.')),
      ['steplint'],
    );

    const args = ['check', scratch.write('a.trace', TRACE), '--format', 'json'];
    const { status, stdout } = spawnSync(installed('.bin/steplint'), args, { env, encoding: 'utf8' });
    const { traces, problems } = JSON.parse(stdout) as Report;
    assert.deepEqual([status, problems, traces[0]?.firstError], [1, [], 0]);
    assert.equal(typeof traces[0]?.steps[1]?.score, 'number');

    const types = ['--types', 'node', '--typeRoots', path.join(ROOT, 'node_modules/@types')];
    const program = scratch.write('use.ts', PROGRAM);
    const tsc = path.join(ROOT, 'node_modules/.bin/tsc');
    run(scratch.folder, tsc, '--strict', '--module', 'nodenext', ...types, program);
    assert.equal(run(scratch.folder, process.execPath, 'use.js'), 'false-equation\n');
  }

  it('warns of nothing in a clone', () => {
    for (const name of ['package.json', 'package-lock.json', '.npmrc'])
      scratch.write(name, readFileSync(path.join(ROOT, name)));
    const args = ['ci', '--dry-run', '--ignore-scripts', '--loglevel', 'warn'];
    const { status, stderr } = spawnSync('npm', args, { cwd: scratch.folder, env, encoding: 'utf8' });
    assert.deepEqual([status, stderr], [0, '']);
  });

  it('keeps any version of npm from running the script of onnxruntime-node, which downloads CUDA', () => {
    assert.equal(manifest.allowScripts['onnxruntime-node'], false);
    // npm 10 has no `allowScripts`, and runs a script only if the lockfile says that there is one.
    assert.ok(!('hasInstallScript' in lock.packages['node_modules/onnxruntime-node']));
  });

  it('works from the tarball, which has the runtime of every platform and no install script', () => {
    run(ROOT, 'npm', 'pack', '--pack-destination', scratch.folder);
    installAndUse(`./${readdirSync(scratch.folder)[0]}`);
    assert.equal(readdirSync(installed('steplint/dist/onnxruntime')).length, 6);
    const { scripts } = JSON.parse(readFileSync(installed('steplint/package.json'), 'utf8')) as {
      scripts: object;
    };
    assert.deepEqual(
      Object.keys(scripts).filter((name) => /^(pre|post)?install$/.test(name)),
      [],
    );
    const notices = readFileSync(installed('steplint/dist/THIRD-PARTY-NOTICES.txt'), 'utf8');
    assert.match(notices, /^fraction\.js .*\n\nMIT License/m);
    assert.ok(existsSync(installed('steplint/LICENSE')));
  });

  it('works from a git URL', () => installAndUse(`git+${pathToFileURL(ROOT).href}`));

  it("gives a VSIX only its own platform's runtime, within 50 MB", async () => {
    const vsix = path.join(scratch.folder, 'steplint.vsix');
    run(ROOT, 'npm', 'run', 'package', '--', '--target', 'win32-x64', '--out', vsix);
    const entries = await new ZipReader(new Uint8ArrayReader(readFileSync(vsix))).getEntries();
    const names = entries.map(({ filename }) => filename.replace('extension/', ''));
    assert.deepEqual(names.filter((name) => name.startsWith('dist/onnxruntime/')).sort(), [
      'dist/onnxruntime/win32-x64/onnxruntime.dll',
      'dist/onnxruntime/win32-x64/onnxruntime_binding.node',
    ]);
    for (const name of ['media/icon.png', 'LICENSE.txt', 'dist/THIRD-PARTY-NOTICES.txt']) {
      assert.ok(names.includes(name), name);
    }
    assert.ok(statSync(vsix).size < 50e6);
  });
});
