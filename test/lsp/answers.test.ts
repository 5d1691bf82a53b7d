import assert from 'node:assert/strict';
import type { Hover, Location, MarkupContent } from 'vscode-languageserver';
import { markdown, plainText } from '../../server/src/adapters/lsp/features/markup';
import { DiskFile } from '../../server/src/features/records/disk-file';
import { readRecordDocument } from '../../server/src/features/records/record-document';
import { useScratch } from '../support/scratch';
import { type Client, connect, RICH_CLIENT } from './connection';

const SOURCE = 'The ferry <b>sails</b> from [Aldmouth](https://example.org) twice a day.';
const RECORD = JSON.stringify({
  question: 'How do I cross?',
  contexts: ['Tickets are sold on board.', `It is an old boat. ${SOURCE}`],
  response: 'Here is a summary. The ferry sails from Aldmouth <img> with brass bands.',
});

describe('the language server, on an answer from documents', () => {
  const scratch = useScratch();
  let client: Client;
  before(async () => void (client = await connect(RICH_CLIENT)));
  after(() => client.stop());

  async function openTab() {
    const file = new DiskFile(scratch.write('answers.jsonl', RECORD), undefined);
    return client.open((await readRecordDocument(file, { place: { record: 0, trace: 0 } }))!.text);
  }

  it("quotes a sentence's passage and marks its own words, all as text", async () => {
    const file = await openTab();
    const hover = await file.ask<Hover>('hover', { position: file.at('brass') });
    const { value } = hover.contents as MarkupContent;
    assert.match(value, /\*\*Passage 2:\*\* “The ferry \\<b\\>sails/);
    assert.deepEqual(value.match(/In no passage.*/g), [
      'In no passage: “The ferry sails from Aldmouth \\<**img**\\> with **brass bands**.”',
    ]);
    assert.doesNotMatch(value, /(?<!\\)(?:[<[$]|:\/\/)/);
  });

  it('goes to that passage, and nowhere from a sentence that claims nothing', async () => {
    const file = await openTab();
    const { uri, range } = await file.ask<Location>('definition', { position: file.at('brass') });
    assert.deepEqual([uri, file.document.getText(range)], [file.uri, SOURCE]);
    assert.equal(await file.ask('definition', { position: file.at('summary') }), null);
  });

  it("shows the worst of a line's sentences in the gutter", async () => {
    const file = await client.open(
      'Context: It sails at 9.\nProblem: When?\n\nIt sails at 9. It sails then [4].\n',
    );
    assert.deepEqual(
      (await file.overview()).traces[0].gutter.map(({ kind }) => kind),
      ['error'],
    );
  });

  it('marks words for a client without Markdown too', () => {
    const marked = [markdown, plainText].map((markup) =>
      markup.marked(
        'Red-brick towers, and\n2 more',
        [0, 4, 10, 22].map((start, at) => ({ start, end: [3, 9, 16, 23][at] })),
      ),
    );
    assert.deepEqual(marked, ['**Red-brick towers**, and **2** more', '«Red-brick towers», and «2» more']);
  });
});
