import assert from 'node:assert/strict';
import { appendFileSync, chmodSync, readdirSync, readFileSync, utimesSync, writeFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { gzipSync } from 'node:zlib';
import type { CodeLens } from 'vscode-languageserver';
import type { RecordQuery, TraceAnchor } from '../../server/src/protocol/records';
import { eventually } from '../support/eventually';
import { PROBLEM, recordOf, SLIPPED_STEPS, SOUND_STEPS } from '../support/plums';
import { useScratch } from '../support/scratch';
import { type Client, connect, RICH_CLIENT } from './connection';

const RUN = `${recordOf('a', SOUND_STEPS)}\n${recordOf('b', SLIPPED_STEPS)}\n${recordOf('c', SOUND_STEPS)}\n`;

describe('a record as a document', () => {
  const scratch = useScratch();
  let client: Client;
  before(async () => void (client = await connect(RICH_CLIENT)));
  after(() => client.stop());

  const ask: Client['request'] = (...args) => client.request(...args);

  function dataFile(name: string, content: string | Uint8Array, isUnsaved = false) {
    const path = scratch.write(name, content);
    const source = { uri: pathToFileURL(path).href, isUnsaved };
    return {
      path,
      source,
      find: (query: RecordQuery) => ask('steplint/findRecord', { source, query }),
      count: () => ask('steplint/countRecords', { source }),
      /** As a tab holds it. */
      async open(record: number, trace = 0) {
        const opened = (await ask('steplint/readRecord', { source, anchor: { place: { record, trace } } }))!;
        const distinction = await ask('steplint/distinguish', { source, anchor: opened.anchor });
        let anchor: TraceAnchor = { ...opened.anchor, ...distinction };
        const save = async (text: string, revision = opened.revision) => {
          const saved = await ask('steplint/saveRecord', { source, anchor, revision, text });
          anchor = { ...saved.anchor, uniqueId: anchor.uniqueId };
          return saved;
        };
        return { ...opened, save, reread: () => ask('steplint/readRecord', { source, anchor }) };
      },
    };
  }

  for (const [change, word, escaped] of [
    ['the same length', 'pears', 'pears'],
    ['shorter', 'x', 'x'],
    ['longer', '"plüms" 🙂\nin \\all', String.raw`\"plüms\" 🙂\nin \\all`],
  ]) {
    it(`saves text that is ${change} and leaves every other byte alone`, async () => {
      const original = `\ufeff${RUN.replace('\n', '\r\n\n').replaceAll('","', '" ,  "').trimEnd()}`;
      const file = dataFile('run.jsonl', original);
      const record = await file.open(1);
      await record.save(record.text.replace('88 plums', `88 ${word}`));
      assert.equal(readFileSync(file.path, 'utf8'), original.replace('88 plums', `88 ${escaped}`));
      assert.deepEqual(readdirSync(scratch.folder), ['run.jsonl']);
    });
  }

  it('saves again and again, also to a last record with no line end, and to two records at once', async () => {
    const file = dataFile('run.jsonl', RUN.trimEnd());
    const [first, last] = [await file.open(0), await file.open(2)];
    const [, { revision }] = await Promise.all([
      first.save(first.text.replace('Eating', 'Giving away')),
      last.save(last.text.replace('Eating', 'Selling')),
    ]);
    await last.save(last.text.replace('Eating', 'Losing'), revision);
    assert.deepEqual(readFileSync(file.path, 'utf8').match(/[A-Z][a-z ]+(?= 5 leaves)/g), [
      'Giving away',
      'Eating',
      'Losing',
    ]);
  });

  for (const [what, changed] of [
    ['a step has changed', RUN.replace('88 plums', '87 plums')],
    ['a hidden field has changed', RUN.replace('"id":"b"', '"id":"b","seed":1')],
    ['a record with the same steps has taken its place', RUN.replace('"id":"b"', '"id":"new"')],
    ['the file has been emptied', ''],
  ]) {
    it(`refuses to save when ${what}`, async () => {
      const file = dataFile('run.jsonl', RUN);
      const record = await file.open(1);
      writeFileSync(file.path, changed);
      await assert.rejects(
        record.save(record.text.replace('= 88', '= 84')),
        /has changed.*[Nn]othing was saved/,
      );
      assert.equal(readFileSync(file.path, 'utf8'), changed);
    });
  }

  describe('whose file changes on disk', () => {
    const lineOf = (id: string | undefined, steps: string[], more = {}) =>
      `${recordOf('', steps, { id, ...more })}\n`;
    const [above, edited] = [lineOf('new', SOUND_STEPS), SLIPPED_STEPS.with(0, 'There are 7 crates.')];
    const fixed = (text: string) => text.replace('= 88', '= 84');

    for (const id of ['b', undefined]) {
      it(`is read and saved where it has moved to, ${id ? 'with' : 'without'} an id`, async () => {
        const own = lineOf(id, SLIPPED_STEPS);
        const file = dataFile('run.jsonl', own);
        const record = await file.open(0);
        const lookalike = lineOf(id, SLIPPED_STEPS, { seed: 2 });
        writeFileSync(file.path, lookalike + own);
        assert.deepEqual(await record.reread().then((now) => [now?.anchor.place.record, now?.revision]), [
          1,
          record.revision,
        ]);
        await record.save(fixed(record.text));
        assert.equal(readFileSync(file.path, 'utf8'), lookalike + fixed(own));
      });
    }

    it('stays on its own copy of a record that the file holds twice', async () => {
      const own = lineOf('b', SLIPPED_STEPS);
      const file = dataFile('run.jsonl', own + own);
      const record = await file.open(1);
      writeFileSync(file.path, above + own + own);
      await record.save(fixed(record.text));
      assert.equal(readFileSync(file.path, 'utf8'), above + own + fixed(own));
    });

    it('is followed through an edit by its id, and through a new field by its content', async () => {
      const file = dataFile('run.jsonl', lineOf('b', SLIPPED_STEPS) + lineOf(undefined, SOUND_STEPS));
      const [named, nameless] = [await file.open(0), await file.open(1)];
      writeFileSync(file.path, above + lineOf('b', edited) + lineOf(undefined, SOUND_STEPS, { seed: 1 }));
      assert.match((await named.reread())?.text ?? '', /7 crates/);
      assert.equal((await nameless.reread())?.anchor.place.record, 2);
    });

    for (const id of ['shared', undefined]) {
      it(`is gone once it is deleted, although the next has ${id ? 'the same' : 'no'} id too`, async () => {
        const next = lineOf(id, edited);
        const file = dataFile('run.jsonl', lineOf(id, SLIPPED_STEPS) + next);
        const record = await file.open(0);
        writeFileSync(file.path, next);
        assert.equal(await record.reread(), null);
        await assert.rejects(record.save(fixed(record.text)), /no longer has this trace/);
        assert.equal(readFileSync(file.path, 'utf8'), next);
      });
    }
  });

  it('follows appends, is read-only while they come, and keeps them when an earlier record is saved', async () => {
    const file = dataFile('run.jsonl', RUN);
    const record = await file.open(1);
    const next = { beside: { record: 2, trace: 0 }, direction: 1 } as const;
    assert.equal(await file.find(next), null);
    const appended = `${recordOf('d', SOUND_STEPS)}\n`;
    appendFileSync(file.path, appended);
    assert.equal((await file.find(next))?.id, 'd');
    await eventually(async () => assert.deepEqual(await file.count(), { count: 4, isFinal: true }));
    assert.match((await file.open(1)).readOnly ?? '', /still writing/);
    await assert.rejects(record.save(record.text.replace('= 88', '= 8')), /still writing/);
    const aWhileAgo = new Date(Date.now() - 60_000);
    utimesSync(file.path, aWhileAgo, aWhileAgo);
    await record.save(record.text.replace('= 88', '= 8'));
    assert.equal(readFileSync(file.path, 'utf8'), RUN.replace('= 88', '= 8') + appended);
  });

  it("ends a log's grade with the answer that it was given to", async () => {
    const graded = (steps: string[], correct: boolean | null) => recordOf('a', steps, { correct });
    const file = dataFile('run.jsonl', graded(SLIPPED_STEPS, true));
    const record = await file.open(0);
    const lensOn = async (text: string) =>
      (await (await client.open(text)).ask<CodeLens[]>('codeLens'))[0].command?.title;
    const [reworded, answered] = [
      record.text.replace('Eating', 'Selling'),
      record.text.replace('= 83', '= 80'),
    ];
    assert.match((await lensOn(reworded)) ?? '', /right answer 83/);
    assert.match((await lensOn(answered)) ?? '', /· answer 80 ·/);

    const { revision } = await record.save(reworded);
    assert.match(readFileSync(file.path, 'utf8'), /Selling.*"correct":true/);
    const saved = await record.save(answered, revision);
    await record.save(answered.replace('Eating', 'Losing'), saved.revision);
    assert.equal(
      readFileSync(file.path, 'utf8'),
      graded(SLIPPED_STEPS.with(2, 'Losing 5 leaves 88 - 5 = 80.'), null),
    );
  });

  it('moves through the traces of a record and past unreadable ones, both ways', async () => {
    const pair = JSON.stringify({
      id: 'p',
      problem: PROBLEM,
      responses: [SOUND_STEPS.join('\n'), SLIPPED_STEPS.join('\n')],
    });
    const file = dataFile('run.jsonl', `${pair}\n{"id": oops}\n${recordOf('z', SOUND_STEPS)}\n`);
    const beside = async (record: number, trace: number, direction: 1 | -1) => {
      const found = await file.find({ beside: { record, trace }, direction });
      return found && { ...found.anchor.place, id: found.id, skipped: found.skipped };
    };
    assert.deepEqual((await file.find({ from: { record: 2, trace: 0 } }))?.start, { line: 2, character: 0 });
    assert.deepEqual(await beside(0, 0, 1), { record: 0, trace: 1, id: 'p#1', skipped: 0 });
    assert.deepEqual(await beside(0, 1, 1), { record: 2, trace: 0, id: 'z', skipped: 1 });
    assert.deepEqual(await beside(2, 0, -1), { record: 0, trace: 1, id: 'p#1', skipped: 1 });
    assert.equal(await beside(0, 0, -1), null);
  });

  it('keeps archives, signed thinking and protected files read-only', async () => {
    const thinking = { type: 'thinking', thinking: SLIPPED_STEPS.join('\n\n'), signature: 'c2lnbmVk' };
    const signed = dataFile(
      'signed.json',
      JSON.stringify({
        type: 'message',
        role: 'assistant',
        content: [thinking, { type: 'text', text: 'The answer is 83.' }],
      }),
    );
    const protectedFile = dataFile('run.jsonl', RUN);
    chmodSync(protectedFile.path, 0o444);
    for (const [file, reason] of [
      [dataFile('run.jsonl.gz', gzipSync(RUN)), /archive/],
      [signed, /sign/],
      [protectedFile, /read-only/],
    ] as const) {
      const before = readFileSync(file.path);
      const record = await file.open(0);
      assert.match(record.readOnly ?? '', reason);
      await assert.rejects(record.save(record.text.replace('Eating', 'Selling')), reason);
      assert.deepEqual(readFileSync(file.path), before);
    }
  });

  it("edits the editor's text, not the disk, while the file has unsaved changes", async () => {
    const file = dataFile('run.jsonl', RUN, true);
    const unsaved = `${recordOf('new', SOUND_STEPS)}\n${RUN}`;
    const editor = await client.open(unsaved, file.source.uri, 'jsonl');
    assert.equal((await file.find({ at: editor.at('88') }))?.anchor.place.record, 2);
    const record = await file.open(2);
    const { edits } = await record.save(record.text.replace('= 88', '= 84'));
    assert.equal(editor.edited([...edits]), unsaved.replace('= 88', '= 84'));
    assert.equal(readFileSync(file.path, 'utf8'), RUN);
  });

  it('offers the field picker for an ambiguous file, and reads it by the saved choice', async () => {
    const text = JSON.stringify({
      question: PROBLEM,
      output: SOUND_STEPS.join('\n'),
      completion: SLIPPED_STEPS.join('\n'),
    });
    const file = dataFile('own.jsonl', text);
    const editor = await client.open(text, file.source.uri, 'jsonl');
    const titles = async () =>
      (await editor.ask<CodeLens[]>('codeLens')).map(({ command }) => command?.title);
    assert.deepEqual(await titles(), ['Choose the fields of this file…']);
    const choices = await ask('steplint/fieldChoices', { source: file.source });
    assert.ok(
      choices.find(({ role }) => role === 'response')?.fields.some(({ path }) => path === 'completion'),
    );

    const config = await ask('steplint/saveFields', {
      uri: file.source.uri,
      fields: { response: 'completion' },
      folderUri: null,
    });
    assert.deepEqual(JSON.parse(readFileSync(config, 'utf8')).fields, {
      'own.jsonl': { response: 'completion' },
    });
    assert.match((await titles()).join(), /^Open trace,first error in step 2/);
    assert.match((await file.open(0)).text, /7 \* 12 = 88/);
  });

  it('names the cause when a file has no trace to open', async () => {
    await assert.rejects(
      dataFile('empty.jsonl', '').find({ from: { record: 0, trace: 0 } }),
      /No trace found/,
    );
    const missing = { uri: pathToFileURL(`${scratch.folder}/gone.jsonl`).href, isUnsaved: false };
    await assert.rejects(
      ask('steplint/findRecord', { source: missing, query: { from: { record: 0, trace: 0 } } }),
      /no such file/,
    );
  });
});
