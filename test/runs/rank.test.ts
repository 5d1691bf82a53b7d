import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import type { Ranking, RankOptions, Scorer } from '../../server/src/adapters/library/index';
import { sampleOf, useRuns } from './support';

const METHODS = ['best', 'vote', 'weighted-vote', 'confidence', 'rlcr'] as const;

describe('ranking', () => {
  const { engine, write, scratch } = useRuns();
  const rank = (records: object[], options?: RankOptions) =>
    engine.runs.rank([write('run.jsonl', records)], options);
  const groupOf = async (records: object[], options?: RankOptions) => {
    const { groups } = await rank(records, options);
    assert.equal(groups.length, 1);
    return groups[0] ?? assert.fail();
  };

  it('falls back on votes, and says so, where the scorer gives no trace a score', async () => {
    const scorer: Scorer = {
      id: 'shy',
      score: async (inputs) =>
        inputs.map(({ reasoning }) => ({
          steps: reasoning.steps.map(() => ({ score: null, reasons: [], note: 'Not my field.' })),
          sound: null,
        })),
    };
    const samples = [sampleOf('lone', '7'), sampleOf('first', '8'), sampleOf('second', '8')];
    const { groups } = await rank(samples, { scorer });
    assert.equal(groups[0]?.best, 'first');
    assert.match(groups[0]?.note ?? '', /no score, so the vote chose/);
  });

  it('picks by score, by vote and by weighted vote, with equal answers as one', async () => {
    const samples = [
      sampleOf('lone', '7', 0.9),
      ...['\\frac{1}{2}', '0.5', '2/4'].map((answer, index) =>
        sampleOf(`half${index}`, answer, 0.3 + index / 100),
      ),
      ...['2\\sqrt{2}', '\\sqrt{8}'].map((answer, index) =>
        sampleOf(`root${index}`, answer, 0.8 - index / 100),
      ),
    ];
    const picks = [];
    for (const by of ['best', 'vote', 'weighted-vote'] as const)
      picks.push((await groupOf(samples, { by })).best);
    assert.deepEqual(picks, ['lone', 'half2', 'root0']);
    assert.deepEqual(
      (await groupOf(samples)).answers.map(({ votes }) => votes),
      [3, 2, 1],
    );
  });

  it('counts an answer with its unit', async () => {
    const samples = ['2 hours', '120 minutes', '2 minutes'].map((answer) => ({
      problem: 'How long?',
      steps: ['I add the parts.', `So the trip takes ${answer}.`],
    }));
    assert.deepEqual(
      (await groupOf(samples)).answers.map(({ votes }) => votes),
      [2, 1],
    );
  });

  it('scores by the chosen aggregate', async () => {
    const scored = (id: string, ...scores: number[]) => ({
      id,
      problem: 'P?',
      steps: scores.map((score) => `So \\boxed{1} [${score}].`),
    });
    const samples = [scored('even', 0.7, 0.7, 0.7), scored('dip', 0.9, 0.6, 0.9), scored('late', 0.1, 0.95)];
    const picks = [];
    for (const aggregate of ['min', 'product', 'last'] as const)
      picks.push((await groupOf(samples, { aggregate })).best);
    assert.deepEqual(picks, ['even', 'dip', 'late']);
  });

  it('picks by stated confidence, or by the reward to expect from it', async () => {
    const stating = (id: string, score: number, confidence: number) => ({
      ...sampleOf(id, '1', score, { reference: '1' }),
      steps: [`I think [${score}].`, `So \\boxed{1}. <confidence>${confidence}</confidence>`],
    });
    const samples = [
      stating('boastful', 0.4, 0.99),
      stating('fair', 0.8, 0.8),
      stating('shy', 0.85, 0.1),
      sampleOf('silent', '1', 0.95),
    ];
    assert.equal((await groupOf(samples, { by: 'confidence' })).best, 'boastful');
    const [pick] = (await groupOf(samples, { by: 'rlcr' })).samples;
    assert.deepEqual([pick?.id, pick?.reward?.toFixed(2)], ['fair', '0.96']);
    assert.match(
      (await groupOf([sampleOf('a', '1'), sampleOf('b', '2')], { by: 'rlcr' })).note ?? '',
      /states its confidence/,
    );
  });

  it('puts a sample with no answer last, and gives it no vote', async () => {
    const cutOff = sampleOf('cut', '5', 0.99, { finish_reason: 'length' });
    const silent = [sampleOf('none1', null, 0.98), sampleOf('none2', null, 0.97)];
    for (const by of METHODS) {
      assert.equal((await groupOf([cutOff, ...silent, sampleOf('poor', '3', 0.1)], { by })).best, 'poor');
      const { best, answer, note } = await groupOf(silent, { by });
      assert.deepEqual([best, answer, note], ['none1', null, 'No sample gives an answer.']);
    }
  });

  it('states a tie, a group of one, and which of two with one id it means', async () => {
    const tied = await groupOf([sampleOf('a', '1', 0.5), sampleOf('b', '2', 0.6)], { by: 'vote' });
    assert.deepEqual([tied.best, tied.isTie], ['b', true]);
    const alone = await groupOf([sampleOf('a', '1')]);
    assert.deepEqual([alone.best, alone.isTie, alone.note], ['a', false, 'It is the only sample.']);
    const twins = await groupOf([sampleOf('a', '1', 0.5), sampleOf('a', '2', 0.6)]);
    assert.deepEqual([twins.answer, twins.samples.map(({ line }) => line)], ['2', [1, 0]]);
  });

  it('groups traces without a problem only by their id or their record', async () => {
    const unasked = (id?: string) => sampleOf(id, '1', 0.9, { problem: undefined });
    const { groups } = await rank([unasked(), unasked(), unasked('a'), unasked('b'), unasked('a')]);
    assert.deepEqual(
      groups.map(({ samples }) => samples.length),
      [1, 1, 2, 1],
    );
  });

  it('tells one question apart by its passage, but not by its system prompt', async () => {
    const asked = (context: string, system: string) => sampleOf(undefined, '1', 0.9, { context, system });
    const { groups } = await rank([
      asked('Figs.', 'Be brief.'),
      asked('Pears.', 'Be brief.'),
      asked('Figs.', 'Be slow.'),
    ]);
    assert.deepEqual(
      groups.map(({ samples }) => samples.length),
      [2, 1],
    );
  });

  it('chooses alike whatever the references, the grades and the order of the file', async () => {
    const answers = fc.constantFrom('1', '1.0', '2', '0.33', '1/3', '0.333', null);
    const sample = fc.record({
      answer: answers,
      score: fc.constantFrom(0.2, 0.5, 0.8),
      reference: answers,
      correct: fc.boolean(),
      position: fc.nat(),
    });
    const choices = ({ groups }: Ranking) =>
      groups.map(({ best, answer, isTie, answers, samples }) => [
        best,
        answer,
        isTie,
        answers,
        samples.map(({ id }) => id),
      ]);
    await fc.assert(
      fc.asyncProperty(
        fc.array(sample, { minLength: 2, maxLength: 7 }),
        fc.constantFrom(...METHODS),
        async (drawn, by) => {
          const blind = drawn.map(({ answer, score }, index) => sampleOf(`s${index}`, answer, score));
          const graded = drawn
            .map(({ reference, correct, position }, index) => ({
              ...blind[index],
              reference,
              correct,
              position,
            }))
            .sort((a, b) => a.position - b.position);
          assert.deepEqual(choices(await rank(graded, { by })), choices(await rank(blind, { by })));
        },
      ),
      { seed: 8, numRuns: 60 },
    );
  });

  it('measures accuracy against N, beside chance and the oracle', async () => {
    const samples = [0.9, 0.6, 0.5, 0.4].map((score, index) =>
      sampleOf(`s${index}`, index === 0 ? '1' : '2', score, { reference: '1' }),
    );
    const { accuracy } = await rank([...samples, sampleOf('ungraded', '1', 0.9, { problem: 'Another?' })]);
    const curve = (name: string) =>
      accuracy?.curves.find((each) => each.name === name)?.points.map(({ value }) => value);
    assert.deepEqual([accuracy?.sizes, accuracy?.problemCount, accuracy?.auc], [[1, 2, 4], 1, 1]);
    assert.deepEqual(['chance', 'oracle', 'calibrated', 'vote', 'weighted-vote', 'rlcr'].map(curve), [
      [0.25, 0.25, 0.25],
      [0.25, 0.5, 1],
      [0.25, 0.5, 1],
      [0.25, 0.5, 0],
      [0.25, 0.5, 1],
      undefined,
    ]);
    assert.equal((await rank([sampleOf('a', '1')])).accuracy, null);
  });

  describe('exporting the picks', () => {
    const exported = async (files: string[], name = 'picks.jsonl') => {
      const target = path.join(scratch.folder, name);
      await engine.runs.exportPicks(files, await engine.runs.rank(files), target);
      return readFileSync(target, 'utf8');
    };

    it('copies their records', async () => {
      const best = JSON.stringify(sampleOf('b', '2', 0.8, { seed: 1 })).replace('"seed":1', '"seed": 1.50');
      const file = scratch.write('run.jsonl', `${JSON.stringify(sampleOf('a', '1', 0.5))}\n${best}\n`);
      assert.equal(await exported([file]), `${best}\n`);
      await assert.rejects(exported([file], 'run.jsonl'), /cannot be replaced/);
    });

    it('finds them again after the file has changed, or writes nothing', async () => {
      const [worse, best, newer] = [
        sampleOf('a', '1', 0.5),
        sampleOf('b', '2', 0.8),
        sampleOf('c', '3', 0.9),
      ];
      const [file, target] = [write('run.jsonl', [worse, best]), path.join(scratch.folder, 'picks.jsonl')];
      const ranking = await engine.runs.rank([file]);
      write('run.jsonl', [newer, worse, best]);
      await engine.runs.exportPicks([file], ranking, target);
      write('run.jsonl', [worse, { ...newer, id: 'b' }]);
      await assert.rejects(engine.runs.exportPicks([file], ranking, target), /has changed/);
      assert.deepEqual(JSON.parse(readFileSync(target, 'utf8')), best);
    });

    it('keeps the system prompt and the passages of a pick that is written anew', async () => {
      const given = { system: 'Be brief.', contexts: ['The mill opened in 1907.', 'It has two wheels.'] };
      const responses = [0.2, 0.7].map((score) => `I think [${score}].\n\nIt opened in 1907.`);
      const file = write('run.jsonl', [{ ...given, problem: 'When did it open?', responses }]);
      const { system, contexts } = JSON.parse(await exported([file]));
      assert.deepEqual({ system, contexts }, given);
    });

    it('keeps the turns and calls of picks from several files', async () => {
      const call = { id: 'a', type: 'function', function: { name: 'look_up', arguments: '{"mill":1}' } };
      const messages = [
        { role: 'system', content: 'Be brief.' },
        { role: 'user', content: 'When did the mill open?' },
        { role: 'assistant', content: '', tool_calls: [call] },
        { role: 'tool', tool_call_id: 'a', content: '1907' },
        { role: 'assistant', reasoning_content: 'It says so [0.7].', content: 'It opened in 1907 [0.7].' },
      ];
      const files = ['a.jsonl', 'b.jsonl'].map((name) => write(name, [{ messages }]));
      const written = (await exported(files)).replaceAll('call00001', 'a');
      assert.deepEqual(JSON.parse(written).messages, messages);
    });

    it('leaves out the rivals that share a record', async () => {
      const responses = [0.2, 0.7].map((score) => `I think [${score}].\n\nSo \\boxed{${10 * score}}.`);
      const file = write('run.jsonl', [{ id: 'a', problem: 'P?', responses, reference: '7' }]);
      assert.deepEqual(JSON.parse(await exported([file])), {
        id: 'a#1',
        problem: 'P?',
        response: responses[1],
        reference: '7',
      });
      await assert.rejects(exported([file], 'picks.csv'), /ends in \.jsonl/);
    });
  });
});
