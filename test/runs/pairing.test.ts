import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { describeWithShared, sharedPath } from '../support/shared';
import { sampleOf, useRuns } from './support';

/** As tau-bench saves it. Its user words the request anew in each trial. */
function trial(
  task: number,
  number: number,
  reward: number,
  user = 'ada',
  opening = `Hello, for the ${number}th time.`,
) {
  const traj = [
    { role: 'user', content: opening },
    { role: 'assistant', content: 'Let me see.' },
  ];
  return { task_id: task, trial: number, reward, info: { task: { user_id: user, actions: [] } }, traj };
}

const crashed = (task: number, number: number) => ({
  task_id: task,
  trial: number,
  reward: 0,
  info: { error: 'Timed out' },
  traj: [],
});

describe('pairing runs', () => {
  const { engine, write } = useRuns();
  const compare = (before: object[], after: object[]) =>
    engine.runs.compare([write('old.jsonl', before)], [write('new.jsonl', after)]);

  describe('by task', () => {
    it('names the tasks whose reward changed, partial rewards too', async () => {
      const { worse, better, unmatched, pairs } = await compare(
        [trial(1, 0, 1), trial(2, 0, 0), trial(3, 0, 0.8), trial(4, 0, 1)],
        [trial(4, 1, 1), trial(3, 1, 0.3), trial(2, 1, 1), trial(1, 1, 0)],
      );
      assert.deepEqual([worse, better, unmatched], [['3', '1'], ['2'], []]);
      assert.deepEqual([pairs[0].joinedBy, pairs[0].rewards], ['task', { old: 0.8, new: 0.3 }]);
    });

    it('weighs all the trials of a task, those that crashed too', async () => {
      const { pairs, unmatched } = await compare(
        [trial(1, 0, 1), trial(1, 1, 1), trial(2, 0, 1)],
        [crashed(1, 0), trial(1, 1, 1), crashed(2, 0)],
      );
      assert.deepEqual([pairs.map(({ rewards }) => rewards?.new), unmatched], [[0.5, 0], []]);
    });

    it('keeps apart two tasks that open alike, and two sets that are numbered alike', async () => {
      const alike = await compare(
        [trial(1, 0, 1), trial(2, 0, 1, 'ada', 'Hi.')],
        [trial(1, 0, 1), trial(3, 0, 0, 'ada', 'Hi.')],
      );
      assert.deepEqual([alike.worse, alike.lacking], [[], ['2']]);
      assert.deepEqual((await compare([trial(1, 0, 1)], [trial(1, 1, 0, 'bo')])).pairs, []);
    });

    it('compares two trials of one file, and says which it has', async () => {
      const files = [write('all.jsonl', [trial(1, 0, 1), trial(1, 1, 1), trial(1, 2, 0)])];
      const between = (old: number, now: number) =>
        engine.runs.compare(files, files, { trials: { old, new: now } });
      assert.deepEqual([(await between(0, 1)).worse, (await between(0, 2)).worse], [[], ['1']]);
      await assert.rejects(between(0, 5), /no trial 5. Its trials are 0, 1, 2/);
    });

    it('ranks the trials of a task together', async () => {
      const runs = [trial(1, 0, 1), trial(2, 0, 0), trial(1, 1, 0), crashed(2, 1), trial(1, 0, 1, 'bo')];
      const { groups } = await engine.runs.rank([write('all.jsonl', runs)]);
      assert.deepEqual(
        groups.map(({ taskId, samples }) => `${taskId}: ${samples.length}`),
        ['1: 2', '2: 2', '1: 1'],
      );
    });
  });

  describe('under another prompt', () => {
    const QUESTIONS = [
      'Ann has 3 figs. How many are left?',
      'Bo has 5 figs. How many are left?',
      'What is 2 + 2?',
    ];
    const run = (problems: string[]) => problems.map((problem) => sampleOf(undefined, '1', 0.9, { problem }));
    const partners = async (before: object[], after: object[]) =>
      (await compare(before, after.toReversed())).pairs.map((pair) => pair.old.id).join('');

    it('pairs whatever the system prompt is', async () => {
      const asked = (system: string) =>
        QUESTIONS.map((content) => ({
          messages: [
            { role: 'system', content: system },
            { role: 'user', content },
            { role: 'assistant', content: 'I think it over.\n\nThe answer is 1.' },
          ],
        }));
      assert.equal(await partners(asked('Be brief.'), asked('Be thorough.')), '210');
    });

    const templates = {
      'a prefix is added': ['#', 'Use at most 50 words, as a pirate would.\n\n#'],
      'the prefix changes': ['Pretend to teach year 4. Q: #', 'Speak like a pirate! Question: #'],
      'the prefix changes above a suffix': ['Be terse. #\nBox it.', 'Be wordy. #\nBox it.'],
      'the suffix changes': ['#\nBox the result.', '# Reply in 3 lines.'],
    };
    for (const [name, both] of Object.entries(templates)) {
      it(`pairs where ${name}`, async () => {
        const [before, after] = both.map((template) =>
          run(QUESTIONS.map((each) => template.replace('#', each))),
        );
        assert.equal(await partners(before, after), '210');
      });
    }

    it('pairs a single question that gains an instruction', async () => {
      assert.equal(await partners(run([QUESTIONS[0]]), run([`Think step by step. ${QUESTIONS[0]}`])), '0');
    });

    it('leaves apart questions that only end or begin alike', async () => {
      const others = [QUESTIONS[1], `He eats 2. ${QUESTIONS[0]}`, 'Ann has 3 figs. What do they cost?'];
      for (const other of others) assert.equal(await partners(run([QUESTIONS[0]]), run([other])), '', other);
    });
  });

  describeWithShared('of the airline tasks', () => {
    it('names the tasks whose reward changed between two trials', async () => {
      const text = gunzipSync(readFileSync(sharedPath('data/agents/tau-airline-gpt-4o.json.gz'))).toString();
      const runs = JSON.parse(text) as { task_id: number; trial: number; reward: number }[];
      const [before, after] = [0, 1].map((number) => runs.filter((each) => each.trial === number));
      const changedBy = (gain: number) =>
        after
          .filter(
            ({ task_id, reward }) => reward - before.find((old) => old.task_id === task_id)!.reward === gain,
          )
          .map(({ task_id }) => String(task_id));
      const { worse, better, unmatched } = await compare(before, after);
      assert.deepEqual([worse, better, unmatched], [changedBy(-1), changedBy(1), []]);
      assert.equal(worse.length, 9);
    });
  });
});
