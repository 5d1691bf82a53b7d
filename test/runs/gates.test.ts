import assert from 'node:assert/strict';
import type { Gate } from '../../server/src/adapters/library/index';
import { tryGates } from '../../server/src/core/gates/trace-gates';
import { SLIPPED_DOCUMENT, SOUND_DOCUMENT } from '../support/plums';
import { sampleOf, useRuns } from './support';

describe('gates', () => {
  const { engine, write, configure } = useRuns();
  const verdicts = async (text: string, ...gates: Gate[]) =>
    (await engine.checkText(text, { gates })).traces[0]?.gates?.map(({ status, reason }) => reason ?? status);
  const rank = (records: object[]) => engine.runs.rank([write('run.jsonl', records)]);

  it('say why a trace fails', async () => {
    const gates: Gate[] = [
      { kind: 'has-answer' },
      { kind: 'no-proved-error' },
      { kind: 'length', maxSteps: 3 },
    ];
    assert.deepEqual(await verdicts(SOUND_DOCUMENT, ...gates), ['passed', 'passed', 'passed']);
    assert.deepEqual(
      await verdicts(SLIPPED_DOCUMENT, { kind: 'no-proved-error' }, { kind: 'length', maxSteps: 2 }),
      ['Step 2: 7 * 12 is 84, not 88.', 'It has 3 steps, and the limit is 2.'],
    );
    assert.deepEqual(
      await verdicts(
        '<think>Let me see. First I',
        { kind: 'has-answer' },
        { kind: 'length', maxCharacters: 5 },
      ),
      ['It was cut off before its answer.', 'It has 19 characters, and the limit is 5.'],
    );
  });

  it('search the part that they name', async () => {
    const text = JSON.stringify({
      problem: 'Paris?',
      response: '<think>Maybe 2 + 2 = 4.</think>\nAnswer: 4',
    });
    const pattern = (pattern: string, more = {}): Gate => ({ kind: 'pattern', pattern, ...more });
    assert.deepEqual(
      await verdicts(
        text,
        pattern('(?m)^Answer: \\d+$'),
        pattern('^\\d+$', { in: 'answer' }),
        pattern('(?i)maybe', { in: 'reply', forbid: true }),
        pattern('(?i)maybe', { in: 'thinking', forbid: true }),
        pattern('Paris'),
      ),
      ['passed', 'passed', 'passed', 'The thinking holds "Maybe".', 'The response does not match Paris'],
    );
  });

  it('cannot be hung by a pattern', async () => {
    const record = (length: number) => JSON.stringify({ problem: 'P?', steps: [`${'a'.repeat(length)}!`] });
    assert.deepEqual(await verdicts(record(5000), { kind: 'pattern', pattern: '^(a+)+$', forbid: true }), [
      'passed',
    ]);
    assert.deepEqual(
      await verdicts(record(5000), { kind: 'pattern', pattern: '.{0,1000}'.repeat(50), forbid: true }),
      ['The text is too long for so large a pattern.'],
    );
  });

  it('do not pass what they cannot evaluate', () => {
    const gates: Gate[] = [
      { kind: 'no-proved-error' },
      { kind: 'pattern', pattern: 'x', in: 'answer', forbid: true },
      { kind: 'pattern', pattern: '(', forbid: true },
      { kind: 'question', question: 'Is it polite?' },
    ];
    const reasoning = { events: [], problem: null, steps: [], answer: null };
    const results = tryGates(gates, {
      reasoning,
      answer: null,
      findings: [],
      isCutOff: false,
      checksFailure: 'They broke.',
    });
    assert.deepEqual(
      results.map(({ status }) => status),
      gates.map(() => 'not-evaluated'),
    );
  });

  it('reject a sample before ranking, and leave its score alone', async () => {
    configure([{ name: 'whole', kind: 'pattern', in: 'answer', pattern: '^\\d+$' }]);
    const [group] = (
      await rank([sampleOf('a', '1.5', 0.9), sampleOf('b', '1.5', 0.8), sampleOf('c', '2', 0.3)])
    ).groups;
    assert.deepEqual([group?.best, group?.answers], ['c', [{ answer: '2', votes: 1, weight: 1 }]]);
    assert.deepEqual(
      group?.samples.map(({ score, isRejected, gates }) => [score, isRejected, gates[0]?.status]),
      [
        [0.3, false, 'passed'],
        [0.9, true, 'failed'],
        [0.8, true, 'failed'],
      ],
    );
  });

  it('reject all of a group or none of it', async () => {
    configure([{ kind: 'length', maxSteps: 1, scope: 'group', share: 0.5 }]);
    const short = (problem: string) => ({ id: 'short', problem, steps: ['So \\boxed{1} [0.2].'] });
    const long = (problem: string) => sampleOf('long', '2', 0.9, { problem });
    const { groups } = await rank([short('A?'), long('A?'), short('B?'), long('B?'), long('B?')]);
    assert.deepEqual(
      groups.map(({ best, gates }) => [best, gates[0]?.reason]),
      [
        ['long', null],
        [null, 'It is met by 1 of 3 samples, and 50% must meet it.'],
      ],
    );
  });

  it('pick nothing when a question has no judge', async () => {
    configure([{ kind: 'question', question: 'Is it polite?' }]);
    const { groups, problems } = await rank([sampleOf('a', '1')]);
    assert.deepEqual([groups[0]?.best, groups[0]?.note], [null, 'No sample passed the gates.']);
    assert.match(problems[0]?.message ?? '', /no judge is named/);
  });

  it('name what is wrong with the config, and let nothing through', async () => {
    const faults: [object[], RegExp][] = [
      [[{ kind: 'pattern', pattern: '(?<=a)b' }], /Line 1: The pattern is not in RE2's syntax/],
      [[{ kind: 'length' }], /needs maxSteps or maxCharacters/],
      [[{ kind: 'has-answer', share: 0.5 }], /needs "scope": "group"/],
      [[{ kind: 'has-answer' }, { kind: 'has-answer' }], /Two gates are called "has-answer"/],
      [[{ kind: 'has-anwser' }], /"kind" must be one of/],
    ];
    for (const [gates, message] of faults) {
      configure(gates);
      const { groups, problems } = await rank([sampleOf('a', '1')]);
      assert.match(problems.map((problem) => problem.message).join('\n'), message);
      assert.deepEqual([groups[0]?.best, groups[0]?.samples[0]?.gates[0]?.status], [null, 'not-evaluated']);
    }
  });
});
