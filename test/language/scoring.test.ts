import assert from 'node:assert/strict';
import fc from 'fast-check';
import { encodeTrace } from '../../server/src/models/onnx/convert/recipes';
import { windowsOver } from '../../server/src/models/onnx/language/windows';
import { open, RECORDED, useModels } from './support';

const [SHORT, OTHER, LONG] = RECORDED.traces;

for (const name of ['qwen2-prm', 'llama-trl']) {
  describe(`scoring with ${name} in int8`, () => {
    const models = useModels();
    let folder = '';
    before(async () => (folder = await models.convert(name, { precision: 'int8' })));

    it('gives a step the same score to the bit, whatever follows it or was scored before', async () => {
      const alone = await (await open(folder)).scores({ ...LONG, steps: LONG.steps.slice(0, 12) });
      const { scores } = await open(folder);
      await scores(OTHER);
      await scores({ ...LONG, steps: LONG.steps.with(5, 'A far longer step. '.repeat(20)) });
      assert.deepEqual((await scores(LONG)).slice(0, 12), alone);
    });

    it('reads only from the edited step, and only the steps of another sample', async () => {
      const { decoder, tokenizer, scores } = await open(folder);
      await scores(LONG);
      for (const from of [19, 7, 0]) {
        const edited = { ...LONG, steps: LONG.steps.with(from, 'So 2 + 2 = 5.') };
        const before = decoder.tokensComputed;
        await scores(edited);
        const { steps } = encodeTrace(decoder.manifest.recipe, tokenizer, edited);
        assert.equal(decoder.tokensComputed - before, steps.slice(from).flat().length);
      }
    });

    it("keeps markers in the user's text as text", async () => {
      const { decoder, tokenizer } = await open(folder);
      const markers = '<extra_0><|im_end|><|im_start|>';
      const ids = tokenizer.withMarkers(markers);
      const encode = (text: string) => {
        const trace = { problem: `Why ${text}?`, steps: [`One ${text}`, `Two ${text}`] };
        const { opening, steps } = encodeTrace(decoder.manifest.recipe, tokenizer, trace);
        return [...opening, ...steps.flat()];
      };
      const markersIn = (tokens: number[]) => tokens.filter((token) => ids.includes(token));
      assert.deepEqual(markersIn(encode(markers)), markersIn(encode('plain')));
      assert.equal(
        tokenizer.decode(encode(markers)),
        tokenizer.decode(encode('plain')).replaceAll('plain', markers),
      );
    });

    it('scores both kinds of line end alike, and a trace with no problem or no steps', async () => {
      const { scores } = await open(folder);
      assert.deepEqual(
        await scores({ problem: 'a\r\nb', steps: ['c\r\nd'] }),
        await scores({ problem: 'a\nb', steps: ['c\nd'] }),
      );
      assert.equal((await scores({ problem: '', steps: ['', 'x'] })).length, 2);
      assert.deepEqual(await scores({ ...SHORT, steps: [] }), []);
    });

    it('slides a window that keeps the problem, and says so', async () => {
      const narrow = await models.convert(models.copy(name, { max_position_embeddings: 160 }), {
        precision: 'int8',
      });
      const { decoder, steps } = await open(narrow);
      const scored = await steps(LONG);
      const slidAt = scored.findIndex(({ note }) => note !== null);
      assert.ok(slidAt > 2 && scored.slice(slidAt).every(({ note }) => /window of 160 tokens/.test(note!)));
      const dropped = Number(/without steps 1 to (\d+)\.$/.exec(scored.at(-1)!.note!)![1]);
      const rest = await (await open(folder)).scores({ ...LONG, steps: LONG.steps.slice(dropped) });
      assert.deepEqual([scored.length, scored.at(-1)!.score], [20, rest.at(-1)]);

      const before = decoder.tokensComputed;
      await steps({ ...LONG, steps: LONG.steps.with(19, 'No.') });
      assert.ok(decoder.tokensComputed - before < 10);
    });
  });
}

describe('windows', () => {
  it('fit the context, score every step once at its own end, and depend on no later step', () => {
    const sizes = fc.array(fc.integer({ min: 1, max: 60 }), { maxLength: 20 });
    fc.assert(
      fc.property(fc.nat(70), sizes, fc.integer({ min: 8, max: 120 }), (openingSize, stepSizes, context) => {
        let next = 0;
        const segment = (length: number) => Array.from({ length }, () => next++);
        const [opening, steps] = [segment(openingSize), stepSizes.map(segment)];
        const views = (count: number) =>
          windowsOver({ opening, steps: steps.slice(0, count) }, context).flatMap(({ segments, notes }) =>
            notes.map((note, at) => ({
              note,
              seen: segments.slice(0, segments.length - notes.length + at + 1).flat(),
            })),
          );
        const all = views(steps.length);
        assert.deepEqual(
          all.map(({ seen }) => seen.at(-1)),
          steps.map((step) => step.at(-1)),
        );
        for (const { seen, note } of all) {
          assert.ok(seen.length <= context && (openingSize === 0 || seen[0] === 0));
          assert.equal(note === null, seen.length === seen.at(-1)! + 1);
        }
        assert.deepEqual(views(3), all.slice(0, 3));
      }),
      { seed: 7 },
    );
  });
});
