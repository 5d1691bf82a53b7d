import assert from 'node:assert/strict';
import type { DocumentSymbol, FoldingRange, Hover, MarkupContent } from 'vscode-languageserver';
import { DiskFile } from '../../server/src/features/records/disk-file';
import { readRecordDocument } from '../../server/src/features/records/record-document';
import { LONGEST_SHOWN_RESULT } from '../../server/src/protocol/run-text';
import { FAILED_RUN, withHostileTools } from '../support/refund-runs';
import { useScratch } from '../support/scratch';
import { type Client, connect, RICH_CLIENT } from './connection';

describe("the language server, on an agent's run", () => {
  const scratch = useScratch();
  let client: Client;
  before(async () => void (client = await connect(RICH_CLIENT)));
  after(() => client.stop());

  async function open(run: string) {
    const file = new DiskFile(scratch.write('run.jsonl', run), undefined);
    return client.open((await readRecordDocument(file, { place: { record: 0, trace: 0 } }))!.text);
  }

  it('folds the system prompt, the tools and a long result from the start, and each turn on request', async () => {
    const file = await open(FAILED_RUN);
    const lines = file.document.getText().split('\n');
    const folds = await file.ask<FoldingRange[]>('foldingRange');
    const edges = ({ startLine, endLine }: FoldingRange) => [
      /^\[.*?\]/.exec(lines[startLine])?.[0],
      lines[endLine].trim(),
    ];
    assert.deepEqual(folds.filter(({ kind }) => kind === 'imports').map(edges), [
      ['[System]', '- State the amount and get a yes before you call issue_refund.'],
      ['[Declared tools]', ']'],
      ['[Tool result 2]', '}'],
    ]);
    const turns = folds.map(edges).filter(([marker]) => marker?.includes('turn'));
    assert.match(turns.join('\n'), /^\[Run turn 1\],\[Step 3\].*\n\[Run turn 2\],\[Step 5\].*$/);
    const [{ turns: tinted }] = (await file.overview()).traces;
    assert.deepEqual(
      tinted.map(({ start }) => start),
      [file.at("I'd like"), file.at('Yes, please')],
    );
  });

  it('outlines the run by its calls, with their marks', async () => {
    const [run] = await (await open(FAILED_RUN)).ask<DocumentSymbol[]>('documentSymbol');
    assert.match(run.children!.map(({ name }) => name).join(), /^– get_order,– get_order,✗ 0 issue_refund$/);
    assert.equal(run.children?.[0].detail, 'step 1 · failed · {"order_id":"2041"}');
  });

  it("keeps a tool's name, arguments and output as text in the hover and the outline", async () => {
    const file = await open(withHostileTools(FAILED_RUN));
    const hover = await file.ask<Hover>('hover', { position: file.at('[Tool call 1]') });
    const { value } = hover.contents as MarkupContent;
    assert.match(value, /Result:\*\* \\<img src=x/);
    assert.doesNotMatch(value, /(?<!\\)(?:[<[$]|:\/\/)/);
    assert.doesNotMatch(JSON.stringify(await file.ask('documentSymbol')), /\$\(/);
  });

  it('sends a page only the start of a long result', async () => {
    const long = FAILED_RUN.replace('Order ids start', 'x'.repeat(100_000));
    const file = await open(long);
    const shown = await client.request('steplint/trace', { uri: file.uri, position: file.at('[Trace]') });
    const read = await client.request('steplint/runTrace', {
      file: scratch.write('long.jsonl', long),
      place: { record: 0, trace: 0 },
    });
    for (const trace of [shown!.trace, read])
      assert.equal(trace.steps[0].call?.result?.length, LONGEST_SHOWN_RESULT + 1);
  });
});
