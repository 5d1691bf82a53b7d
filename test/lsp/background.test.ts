import assert from 'node:assert/strict';
import { CancellationToken } from 'vscode-languageserver';
import { answering } from '../../server/src/adapters/lsp/requests';
import { distinguish } from '../../server/src/features/records/anchors';
import { textFile } from '../../server/src/features/records/data-file';
import { stockRun } from '../support/made-up-runs';

describe('a request that is cancelled while it waits its turn', () => {
  it('reaches its handler as cancelled', async () => {
    let receive: (params: object, token: CancellationToken) => unknown = () => null;
    const connection = {
      onRequest: (_method: string, handler: typeof receive) => (receive = handler),
      window: { attachWorkDoneProgress: () => ({ begin: () => null, done: () => null }) },
    };
    answering(connection as never)('steplint/closeRun', (_, signal) => signal.throwIfAborted());
    await assert.rejects(async () => receive({}, CancellationToken.Cancelled), /abort/);
  });
});

describe('the pass that sets a trace apart from the others of its file', () => {
  const anchor = { place: { record: 0, trace: 0 } };
  const fileOf = (count: number) => textFile(stockRun(count), 'run.jsonl', undefined);

  it('does not wait in a small file', async () => {
    const found = await distinguish(fileOf(3), anchor, new AbortController().signal, () => assert.fail());
    assert.deepEqual(found, { uniqueId: 'stock-1', copy: { index: 0, count: 1 } });
  });

  it('gives way in a large one, and ends when it is cancelled', async () => {
    const cancellation = new AbortController();
    const pass = distinguish(fileOf(200), anchor, cancellation.signal, async () => cancellation.abort());
    await assert.rejects(pass, /abort/);
  });
});
