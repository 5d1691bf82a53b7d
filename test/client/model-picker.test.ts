import assert from 'node:assert/strict';
import { setImmediate } from 'node:timers/promises';
import { Emitter } from 'vscode-jsonrpc';
import type { Offer } from '../../client/src/models/offers';
import type { pickModel } from '../../client/src/models/picker';
import type { ChatServer } from '../../server/src/protocol/endpoints';
import type { Judge } from '../../server/src/protocol/judging';
import { fakeWorkbench } from '../support/fake-workbench';

const EDITOR_MODELS = [
  { vendor: 'copilot', id: 'plum', name: 'Plum', maxInputTokens: 9000 },
  { vendor: 'other', id: 'fig', name: 'Fig', maxInputTokens: 9000 },
];
const OLLAMA: ChatServer = {
  name: 'Ollama',
  url: 'http://ollama.test/v1',
  models: [{ id: 'plum:8b', contextTokens: null, terms: 'Free' }],
};

describe('the picker of models', () => {
  /** Its search for servers never ends. */
  async function open(looksAround: boolean) {
    const accepted = new Emitter<void>();
    const picker = {
      ...{ items: [] as Offer[], activeItems: [] as Offer[], selectedItems: [] as Offer[] },
      ...{ onDidAccept: accepted.event, onDidHide() {}, show() {}, dispose() {} },
    };
    const module = await fakeWorkbench().load<{ pickModel: typeof pickModel }>('models/picker', {
      QuickPickItemKind: {},
      window: { createQuickPick: () => picker },
      lm: { selectChatModels: async () => EDITOR_MODELS },
    });
    const searches: ((server: ChatServer) => void)[] = [];
    const find = ({ onPart }: { onPart: (server: ChatServer) => void }) =>
      new Promise(() => searches.push(onPart));
    const sources = {
      installer: { list() {}, offers: () => ({ ready: [], others: [] }) },
      servers: { find, keys: { endpoints: [] } },
    };
    const used: Judge[] = [];
    const use = async (model: Judge) => used.push(model);
    const done = module.pickModel(sources as never, { title: '', placeHolder: '', use, looksAround });
    await setImmediate();
    const row = (label: string) => picker.items.find((item) => item.label === label)!;
    const pick = async (label: string) => {
      picker.selectedItems = [row(label)];
      accepted.fire();
      await done;
      return used;
    };
    return { picker, searches, row, pick };
  }

  it("offers the editor's models with their terms, while it still looks for servers", async () => {
    const { row, pick } = await open(true);
    assert.match(row('Plum').detail!, /Copilot plan.*sent to GitHub/);
    assert.match(row('Fig').detail!, /may leave this machine/);
    assert.deepEqual(await pick('Plum'), [
      { endpoint: 'vscode', model: 'copilot/plum', contextTokens: 9000 },
    ]);
  });

  it('puts a server that answers late first, and leaves the user on their row', async () => {
    const { picker, searches, row, pick } = await open(true);
    picker.activeItems = [row('Fig')];
    searches[0](OLLAMA);
    assert.equal(picker.items[1], row('plum:8b'));
    assert.equal(picker.activeItems[0], row('Fig'));
    assert.deepEqual(await pick('plum:8b'), [
      { endpoint: OLLAMA.url, model: 'plum:8b', contextTokens: null },
    ]);
  });

  it('looks for no server unless it is told to', async () => {
    assert.deepEqual((await open(false)).searches, []);
  });
});
