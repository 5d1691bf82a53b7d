import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import type { Command } from 'commander';
import { contributes } from '../../package.json';
import { createProgram } from '../../server/src/adapters/cli/program';
import * as library from '../../server/src/adapters/library/index';
import { configSchema } from '../../server/src/workspace/config-schema';
import { RULE_IDS } from '../../server/src/core/verdict/rules';
import { startCli } from '../cli/run-cli';
import { recordOf, SLIPPED_STEPS, SOUND_STEPS } from '../support/plums';
import { useScratch } from '../support/scratch';
import { faulting, SCRIPTED_MODEL, startScriptedJudge } from '../support/scripted-judge';

const SNAPSHOT = path.join(__dirname, 'names.txt');

function flagsOf(command: Command, parent = ''): string[] {
  const name = `${parent}${command.name()}`;
  const flags = command.options.map(({ long, argChoices }) =>
    argChoices && long !== '--rule' ? argChoices.map((choice) => `${long} ${choice}`) : long,
  );
  const own = flags.flat().map((flag) => `${name} ${flag}`);
  return [name, ...own, ...command.commands.flatMap((each) => flagsOf(each, `${name} `))];
}

function fieldsOf(value: unknown, prefix: string): string[] {
  if (Array.isArray(value)) return value.flatMap((item) => fieldsOf(item, `${prefix}[]`));
  if (typeof value !== 'object' || value === null) return [];
  // Every range has the shape that the first one shows.
  const inside = (key: string, field: unknown) =>
    /range$/i.test(key) && prefix !== 'json check .traces[]' ? [] : fieldsOf(field, `${prefix}.${key}`);
  return Object.entries(value).flatMap(([key, field]) => [`${prefix}.${key}`, ...inside(key, field)]);
}

function membersOf(name: string, instance: object): string[] {
  const members = [...Object.keys(instance), ...Object.getOwnPropertyNames(Object.getPrototypeOf(instance))];
  return members.filter((member) => member !== 'constructor').map((member) => `export ${name}.${member}`);
}

describe('the public names', () => {
  const scratch = useScratch();

  async function jsonFields() {
    const record = (id: string, steps: string[], label: number) =>
      `${recordOf(id, steps, { reference: '79', label })}\n`;
    const run = scratch.write('run.jsonl', record('a', SOUND_STEPS, -1) + record('b', SLIPPED_STEPS, 1));
    const next = scratch.write('next.jsonl', record('a', SLIPPED_STEPS, 1) + record('c', SOUND_STEPS, -1));
    const judge = await startScriptedJudge(
      faulting({ 2: { quote: '7 * 12', directive: 'Multiply again.' } }),
    );
    const commands = [
      ['check', run, 'missing.jsonl'],
      ['eval', run],
      ['rank', run],
      ['compare', run, next],
      ['credit', run],
      ['critique', run, '--judge-url', judge.url, '--judge', SCRIPTED_MODEL, '--no-cache'],
    ];
    const outputs = await Promise.all(commands.map((args) => startCli([...args, '--format', 'json']).ended));
    await judge.close();
    const fields = outputs.map(({ stdout }, at) => fieldsOf(JSON.parse(stdout), `json ${commands[at][0]} `));
    const isOfCheck = (field: string) => fields[0].includes(field.replace('json critique', 'json check'));
    return fields.flat().filter((field) => !field.startsWith('json critique') || !isOfCheck(field));
  }

  it('are those of names.txt, from which none may ever go', async () => {
    const engine = new library.Engine();
    const critic = engine.critic(library.openAiBackend({ url: 'http://127.0.0.1:9', model: 'none' }));
    const names = new Set([
      ...flagsOf(createProgram()),
      ...RULE_IDS.map((id) => `rule ${id}`),
      ...Object.keys(configSchema.shape).map((key) => `config ${key}`),
      ...Object.keys(contributes.configuration.properties).map((key) => `setting ${key}`),
      ...contributes.commands.map(({ command }) => `command ${command}`),
      ...Object.keys(library).map((name) => `export ${name}`),
      ...Object.entries({ Engine: engine, Critic: critic, Runs: engine.runs, Labels: engine.labels }).flatMap(
        ([name, instance]) => membersOf(name, instance),
      ),
      ...(await jsonFields()),
    ]);
    const known = readFileSync(SNAPSHOT, 'utf8').split(/\r?\n/).filter(Boolean);
    assert.deepEqual(
      known.filter((name) => !names.has(name)),
      [],
      'Programs rely on these.',
    );
    if (process.env.STEPLINT_ADD_NAMES) return writeFileSync(SNAPSHOT, `${[...names].sort().join('\n')}\n`);
    assert.deepEqual(
      [...names].filter((name) => !known.includes(name)),
      [],
      'Add these with STEPLINT_ADD_NAMES=1.',
    );
  });
});
