import assert from 'node:assert/strict';
import { Keys } from '../../client/src/models/keys';
import manifest from '../../package.json';
import { EFFORTS, METHODS } from '../../server/src/protocol/critique';
import { advance, draftText, NO_PROGRESS } from '../../server/src/protocol/progress';

describe("a judge's key", () => {
  function emptyKeys() {
    const secrets = new Map<string, string>();
    const state = new Map<string, unknown>();
    const keys = new Keys(
      {
        get: async (name) => secrets.get(name),
        store: async (name, key) => void secrets.set(name, key),
        delete: async (name) => void secrets.delete(name),
      },
      {
        keys: () => [...state.keys()],
        get: (name: string, fallback?: unknown) => state.get(name) ?? fallback,
        update: async (name, value) => void state.set(name, value),
      },
    );
    return { keys, secrets, state };
  }

  it('is found for its own address however that is typed, and for no other', async () => {
    const { keys, state } = emptyKeys();
    await keys.save('https://judge.example', 'plum');
    assert.equal(await keys.keyFor('https://JUDGE.example/v1/'), 'plum');
    const others = [
      'http://judge.example',
      'https://judge.example:444',
      'https://judge.example/v2',
      'https://judge.example.test',
    ];
    for (const other of others) assert.equal(await keys.keyFor(other), null);
    assert.doesNotMatch(JSON.stringify([...state]), /plum/);
  });

  it('is removed by an empty one, and by forgetting the servers', async () => {
    const { keys, secrets } = emptyKeys();
    await keys.save('https://a.example', 'plum');
    await keys.save('https://b.example', 'fig');
    await keys.save('https://a.example', '');
    assert.deepEqual([...secrets.values()], ['fig']);
    await keys.forgetAll();
    assert.deepEqual([secrets.size, keys.endpoints], [0, []]);
  });
});

describe("the judge's settings", () => {
  const { properties } = manifest.contributes.configuration;

  it("are out of a workspace's reach, as are those of the user's own model", () => {
    const own = Object.entries(properties).filter(([name]) =>
      /^steplint\.(judge|policy|prompts)\./.test(name),
    );
    assert.deepEqual(
      new Set(own.map(([, setting]) => 'scope' in setting && setting.scope)),
      new Set(['application']),
    );
  });

  it('list every method and effort', () => {
    assert.deepEqual(properties['steplint.judge.method'].enum, Object.keys(METHODS));
    assert.deepEqual(properties['steplint.judge.effort'].enum, Object.keys(EFFORTS));
  });
});

describe('a reply that is still arriving', () => {
  it('shows the latest of overlapping calls, without its JSON', () => {
    const pieces = [
      [1, 'An earlier vote'],
      [2, '{"steps": [{"step": 1, "analysis": "Half of '],
      [1, ' goes on'],
      [2, '8 is 4.", "verdict": "correct"}]}'],
    ] as const;
    const progress = pieces.reduce(
      (soFar, [call, text]) => advance(soFar, { kind: 'text', call, steps: [0], text }),
      NO_PROGRESS,
    );
    assert.equal(draftText(progress, 0), 'Half of 8 is 4.');
  });

  const after = (text: string, steps = [0]) => advance(NO_PROGRESS, { kind: 'text', call: 1, steps, text });
  const entry = (step: number, analysis: string, reason: string) => {
    return { step, analysis, calculations: ['8 / 2 = 4'], quote: 'is 5', verdict: 'incorrect', reason };
  };

  it('shows only the analysis and then the reason, wherever it is cut', () => {
    const [analysis, reason] = ['Take "half" of 8 \\div 2, é.', 'It is 4.'];
    const json = JSON.stringify({ steps: [entry(1, analysis, reason)] }, null, 2).replace('é', '\\u00e9');
    for (const reply of [json, `\`\`\`json\n${json}\n\`\`\``]) {
      for (let length = 0; length <= reply.length; length++) {
        const shown = draftText(after(reply.slice(0, length)), 0) ?? '';
        assert.ok(analysis.startsWith(shown) || reason.startsWith(shown), shown);
      }
      assert.equal(draftText(after(reply), 0), reason);
    }
  });

  it('gives each step its own part of a reply about several', () => {
    const reply = JSON.stringify({ steps: [entry(3, 'a', 'Sound.'), entry(4, 'Still working', '')] });
    const shown = [2, 3, 4].map((step) => draftText(after(reply, [2, 3, 4]), step));
    assert.deepEqual(shown, ['Sound.', 'Still working', null]);
  });

  it('shows thinking and prose as they come', () => {
    assert.equal(draftText(after('<think>\nIs \\frac{8}{2} five?'), 0), 'Is \\frac{8}{2} five?');
  });
});
