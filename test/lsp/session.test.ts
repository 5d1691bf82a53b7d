import assert from 'node:assert/strict';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { type Result, Session } from '../../server/src/adapters/lsp/session';
import { eventually } from '../support/eventually';

describe('a session', () => {
  function sessionWithSlowChecks() {
    const document = TextDocument.create('untitled:a', 'steplint-trace', 1, 'old');
    const finish = new Map<string, () => void>();
    const published: string[] = [];
    const check = (text: string) =>
      new Promise<Result>((resolve) => {
        const report = { schema: 1, scorer: text, aggregate: 'min', traces: [], problems: [] } as const;
        finish.set(text, () => resolve({ layout: 'steps', report }));
      });
    const session = new Session(document, { check, close() {} }, (now) =>
      published.push(`${now.report.scorer} v${now.version}`),
    );
    session.recheck();
    return { document, session, finish, published };
  }

  it('drops a result that arrives after the text has changed', async () => {
    const { document, session, finish, published } = sessionWithSlowChecks();
    const asked = session.snapshot();
    await eventually(() => assert.ok(finish.has('old')));
    TextDocument.update(document, [{ text: 'new' }], 2);
    session.recheck();
    finish.get('old')!();
    await eventually(() => finish.get('new')!());
    assert.equal((await asked)?.version, 2);
    assert.deepEqual(published, ['new v2']);
  });

  it('releases a waiting request when the document closes', async () => {
    const { session } = sessionWithSlowChecks();
    const asked = session.snapshot();
    session.close();
    assert.equal(await asked, null);
  });
});
