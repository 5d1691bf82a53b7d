import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { URI } from 'vscode-uri';
import type { LabelRequests } from '../../server/src/protocol/labelling';
import type { StepLabel } from '../../server/src/protocol/labels';
import { checkAsJson, runCli } from '../cli/run-cli';
import { eventually } from '../support/eventually';
import { recordOf, SLIPPED_DOCUMENT, SLIPPED_STEPS, SOUND_DOCUMENT, SOUND_STEPS } from '../support/plums';
import { useScratch } from '../support/scratch';
import { faulting, SCRIPTED_MODEL, startScriptedJudge } from '../support/scripted-judge';
import { connect, RICH_CLIENT, type Client } from './connection';

type Opened = Awaited<ReturnType<Client['open']>>;

const TOP = { line: 0, character: 0 };

describe('labelling through the language server', () => {
  const scratch = useScratch();
  let client: Client;
  before(async () => (client = await connect(RICH_CLIENT)));
  after(() => client.stop());

  const ask = <Method extends keyof LabelRequests>(method: Method, params: LabelRequests[Method]['params']) =>
    client.rpc.sendRequest<LabelRequests[Method]['result']>(method, params);
  const uriOf = (file: string): string => URI.file(file).toString();
  const openFile = (text: string) => client.open(text, uriOf(scratch.write('a.trace', text)));
  const placeIn = ({ uri, document, at }: Opened, words: string) => ({
    uri,
    version: document.version,
    position: at(words),
  });
  const label = (opened: Opened, words: string, label: StepLabel | null) =>
    ask('steplint/label', { ...placeIn(opened, words), label });
  const marksOf = async ({ uri }: Opened) =>
    (await ask('steplint/labelMarks', { uri }))?.steps.map(
      ({ saved }) => saved && `${saved.label} by ${saved.by}`,
    );
  const next = (uri: string, more: Partial<LabelRequests['steplint/nextToLabel']['params']> = {}) =>
    ask('steplint/nextToLabel', {
      uri,
      position: TOP,
      order: 'leastCertain',
      skipped: [],
      passed: [],
      ...more,
    });
  async function nextRecord(...args: Parameters<typeof next>) {
    const found = await next(...args);
    assert.ok(found && 'record' in found);
    return { ...found.record.anchor.place, id: found.record.id };
  }
  async function openRecord(file: string, record: number): Promise<Opened> {
    const source = { uri: uriOf(file), isUnsaved: false };
    const { text } = await client.rpc.sendRequest<{ text: string }>('steplint/readRecord', {
      source,
      anchor: { place: { record, trace: 0 } },
    });
    const uri = URI.from({ scheme: 'steplint-record', path: '/r.trace', query: `${record}.0@${source.uri}` });
    return client.open(text, uri.toString());
  }

  it('offers the least certain step first, passes over skipped ones, and asks for none after a bad one', async () => {
    const opened = await openFile(SOUND_DOCUMENT);
    const { steps } = checkAsJson([URI.parse(opened.uri).fsPath]).traces[0]!;
    const [first, second] = steps.toSorted((a, b) => Math.abs(a.score! - 0.5) - Math.abs(b.score! - 0.5));
    assert.deepEqual(await next(opened.uri), { range: first!.range });
    assert.deepEqual(await next(opened.uri, { skipped: [first!.range.start] }), { range: second!.range });
    await label(opened, 'That is', 'incorrect');
    assert.deepEqual(await next(opened.uri), { range: steps[0]!.range });
    await label(opened, 'There are', 'correct');
    assert.equal(await next(opened.uri), null);
  });

  it('undoes to the label before, and keeps labels through an edit', async () => {
    const opened = await openFile(SLIPPED_DOCUMENT);
    await label(opened, 'There are', 'neutral');
    const changes = await label(opened, 'There are', 'correct');
    await opened.change(
      SLIPPED_DOCUMENT.replace('1. There', '1. Let me see.\n2. There')
        .replace('2. That', '3. That')
        .replace('3. Eat', '4. Eat'),
    );
    assert.deepEqual(await marksOf(opened), [null, 'correct by person', null, null]);
    await ask('steplint/saveLabels', { uri: opened.uri, changes });
    assert.deepEqual(await marksOf(opened), [null, 'neutral by person', null, null]);
  });

  it("keeps a record document's labels beside its data file, where the command line finds them", async () => {
    const odd = ['Rows:\r\n[Step 9] seven \u0000 of \ud83d them. ', ...SLIPPED_STEPS.slice(1)];
    const file = scratch.write(
      'run 100% #2.jsonl',
      [recordOf('a', odd), recordOf('b', SOUND_STEPS)].join('\n'),
    );
    const opened = await openRecord(file, 0);
    await label(opened, 'Rows', 'correct');
    await label(opened, 'That is', 'incorrect');
    assert.deepEqual(JSON.parse(runCli(['labels', 'export', file, '--format', 'trl']).stdout).labels, [
      true,
      false,
    ]);
    assert.deepEqual(await nextRecord(opened.uri), { record: 1, trace: 0, id: 'b' });
    const source = { uri: uriOf(file), isUnsaved: false };
    const passed = await client.request('steplint/findRecord', {
      source,
      query: { from: { record: 1, trace: 0 } },
    });
    assert.equal(await next(opened.uri, { passed: [passed!.anchor] }), null);
    writeFileSync(file, [recordOf('b', SOUND_STEPS), recordOf('c', ['So there are 913.'])].join('\n'));
    assert.deepEqual(await nextRecord(opened.uri, { passed: [passed!.anchor] }), {
      record: 1,
      trace: 0,
      id: 'c',
    });
  });

  it('starts a data file at its least certain trace, or at its first', async () => {
    const file = scratch.write(
      'run.jsonl',
      [recordOf('a', SOUND_STEPS), recordOf('b', ['So there are 913.'])].join('\n'),
    );
    assert.deepEqual(await nextRecord(uriOf(file)), { record: 1, trace: 0, id: 'b' });
    assert.deepEqual(await nextRecord(uriOf(file), { order: 'reading' }), { record: 0, trace: 0, id: 'a' });
  });

  it("gives a record document its data file's calibration", async () => {
    const line = { slope: 1, intercept: -2 };
    const entry = {
      scorer: 'builtin-3',
      step: line,
      trace: line,
      thresholds: { guess: 0, soundWeight: 0, warning: 0 },
      traces: 50,
    };
    scratch.write(
      '.steplint-calibration',
      `{"steplint":"calibration","version":1}\n${JSON.stringify(entry)}\n`,
    );
    const file = scratch.write('run.jsonl', recordOf('a', SOUND_STEPS));
    const pointsOf = (...args: string[]) =>
      checkAsJson([file, ...args]).traces[0]!.steps.map(({ score }) => Math.round(100 * score!));
    const shown = (await (await openRecord(file, 0)).overview()).traces[0]!.gutter.map(
      ({ points }) => points,
    );
    assert.deepEqual(shown, pointsOf());
    assert.notDeepEqual(shown, pointsOf('--raw-scores'));
  });

  it('hides scores and findings from every feature, and brings them back', async () => {
    const opened = await openFile(SLIPPED_DOCUMENT);
    const everything = async () =>
      JSON.stringify([
        await opened.ask('hover', { position: opened.at('88') }),
        await opened.ask('codeLens'),
        await opened.ask('documentSymbol'),
        await client.rpc.sendRequest('steplint/trace', { uri: opened.uri, position: TOP }),
        await opened.diagnostics(),
        await opened.overview(),
      ]);
    const verdicts = /first error|not 88|✗|"points":\d|"score":\d/;
    await ask('steplint/hideScores', { isHidden: true });
    await eventually(async () => assert.doesNotMatch(await everything(), verdicts));
    await ask('steplint/hideScores', { isHidden: false });
    await eventually(async () => assert.match(await everything(), verdicts));
  });

  it('says why a step cannot be labelled', async () => {
    const opened = await openFile(SLIPPED_DOCUMENT);
    await assert.rejects(label(opened, 'Problem', 'correct'), /Put the cursor in a step/);
    await assert.rejects(
      ask('steplint/label', { ...placeIn(opened, 'That'), version: 0, label: null }),
      /has changed/,
    );
    await assert.rejects(
      ask('steplint/labelFromCritiques', placeIn(opened, 'That')),
      /No judge has critiqued/,
    );
    await assert.rejects(
      label(await client.open(SLIPPED_DOCUMENT), 'That', 'correct'),
      /Save the file first/,
    );
    scratch.write('a.trace.steplint-labels', '{"steplint":"labels","version":7}');
    await assert.rejects(label(opened, 'That', 'correct'), /has version 7/);
  });

  it("keeps a judge's verdicts as labels, and measures the judge on a person's", async () => {
    const judge = await startScriptedJudge(faulting({ 3: {} }));
    const shared = client;
    client = await connect(RICH_CLIENT, { STEPLINT_CACHE_DIR: scratch.folder });
    try {
      client.rpc.onRequest('steplint/judgeKey', () => null);
      client.settings.judge = {
        endpoint: judge.url,
        model: SCRIPTED_MODEL,
        contextTokens: null,
        method: 'stepwise',
        effort: 'quick',
      };
      const opened = await openFile(SOUND_DOCUMENT);
      await label(opened, 'There are', 'neutral');
      await client.rpc.sendRequest('steplint/critique', { ...placeIn(opened, 'That'), steps: 'all' });
      await ask('steplint/labelFromCritiques', placeIn(opened, 'That'));
      assert.deepEqual(await marksOf(opened), [
        'neutral by person',
        'correct by judge',
        'incorrect by judge',
      ]);
      const { scorer, labelsBy } = await ask('steplint/evaluate', { uris: [opened.uri], ofJudge: true });
      assert.deepEqual([scorer, labelsBy], [SCRIPTED_MODEL, { person: 1 }]);
    } finally {
      await Promise.all([client.stop(), judge.close()]);
      client = shared;
    }
  });
});
