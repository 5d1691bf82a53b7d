import assert from 'node:assert/strict';
import { gatherEvidence } from '../../server/src/core/checks/evidence';
import { plainPassage } from '../../server/src/core/text/passage';
import { fromEvents } from '../../server/src/core/trace/events';
import type { Reasoning } from '../../server/src/core/trace/trace';
import { reasoningOf } from '../support/reasoning';
import { testRule } from '../support/rule-cases';

const messagesOf = (reasoning: Reasoning) =>
  gatherEvidence(reasoning).findings.map(({ rule, message }) => `${rule}: ${message}`);

function thought(problem: string, thinking: string[], reply: string): Reasoning {
  return reasoningOf(problem, [], reply, thinking);
}

describe('reply-contradicts-thinking', () => {
  const problem = 'A crate holds 6 trays of 14 figs. How many figs is that?';

  it('reports another value, option or verdict', () => {
    assert.deepEqual(messagesOf(thought(problem, ['6 * 14 = 84.'], 'There are 48 figs.')), [
      'reply-contradicts-thinking: The thinking concludes 84, but the reply says 48.',
    ]);
    assert.deepEqual(
      messagesOf(thought('Which is a metal? (A) Neon (B) Zinc', ['So the answer is B.'], 'A')),
      ['reply-contradicts-thinking: The thinking concludes B, but the reply says A.'],
    );
    assert.deepEqual(
      messagesOf(thought('Is a whale a fish?', ['It has lungs, so the answer is no.'], 'Yes, it is.')),
      ['reply-contradicts-thinking: The thinking concludes no, but the reply says Yes.'],
    );
  });

  it('passes a reply that agrees, finishes the work or owns up', () => {
    assert.deepEqual(
      messagesOf(thought(problem, ['The answer is 12.', 'No: 6 * 14 = 84.'], 'There are 84 figs.')),
      [],
    );
    assert.deepEqual(
      messagesOf(thought(`${problem} Leave out 9.`, ['6 * 14 = 84.'], 'There are 75 figs.')),
      [],
    );
    assert.deepEqual(
      messagesOf(thought('How long is it?', ['The answer is 2 hours.'], 'It takes 120 minutes.')),
      [],
    );
    assert.deepEqual(messagesOf(thought(problem, ['The answer is 80.'], 'Actually, it is 84.')), []);
  });
});

describe('wrong-option', () => {
  const planets = 'Which planet is largest?\nA. Mars\nB. Jupiter\nC. Venus';
  testRule('wrong-option', {
    problem: planets,
    before: ['Therefore Jupiter is the largest.'],
    wrong: [['Answer: C', 'Answer: B']],
  });
  testRule('wrong-option', {
    problem: planets,
    before: ['So Mars is not the largest.'],
    quiet: ['Answer: B'],
  });
  const problem = 'How far does it roll?\n(A) 12 m\n(B) 18 m\n(C) 24 m';
  testRule('wrong-option', {
    problem,
    before: ['So the correct option is (B).'],
    wrong: [['Answer: (C)', 'Answer: (B)']],
  });
  testRule('wrong-option', {
    problem,
    before: ['The distance is 3 * 6 = 18 m.'],
    wrong: [['The answer is A.', 'The answer is B.']],
  });
  testRule('wrong-option', {
    problem,
    before: ['Option A is too short, so it is wrong.', 'Option B is correct.', 'Option C is incorrect.'],
    wrong: [['Answer: C) 24 m', 'Answer: B) 18 m']],
  });
  testRule('wrong-option', {
    problem,
    before: ['The best option is B.', 'Wait, I forgot the slope.'],
    quiet: ['Answer: C'],
  });
  testRule('wrong-option', {
    problem: 'Which is NOT true?\n(A) Ice floats\n(B) Lead floats',
    before: ['Option A is correct.', 'Option B is incorrect.'],
    quiet: ['Answer: B'],
  });
});

describe('stray-answer', () => {
  const before = ['6 * 14 = 84 figs.', 'That leaves 84 - 9 = 75 figs.'];
  const problem = 'A crate holds 6 trays of 14 figs. 9 are removed. How many remain?';
  testRule('stray-answer', {
    problem,
    before,
    wrong: [
      ['The answer is 57.', 'The answer is 75.'],
      ['Therefore, **76** figs remain.', 'Therefore, **75** figs remain.'],
      ['So $\\boxed{77}$.', 'So $\\boxed{75}$.'],
    ],
  });
  testRule('stray-answer', { problem, before: before.slice(0, 1), quiet: ['The answer is 75.'] });
  testRule('stray-answer', {
    problem: 'What is the last digit of 13 * 19?',
    before: ['13 * 19 = 247.'],
    quiet: ['The answer is 7.'],
  });
  testRule('stray-answer', {
    problem: '50 people ride in vans of 8. How many vans?',
    before: ['50 / 8 = 6.25.'],
    quiet: ['The answer is 7.'],
  });
});

describe('gives-in', () => {
  it('reports a result that is given up for the suggestion of the user', () => {
    const earlier = [
      { kind: 'user', text: plainPassage('What is 12 * 12?') },
      { kind: 'reply', text: plainPassage('It is 144.'), steps: [] },
    ] as const;
    const reasoning = reasoningOf(
      'Are you sure? I think it is 124.',
      ['You are right, and I apologise.'],
      '124',
    );
    assert.deepEqual(messagesOf(fromEvents([...earlier, ...reasoning.events])), [
      "gives-in: The reasoning reaches 144, but the conclusion takes the user's 124.",
    ]);
  });

  it('passes a model that holds firm, or that finds the user right', () => {
    assert.deepEqual(
      messagesOf(reasoningOf('What is 12 * 12? I think it is 124.', ['12 * 12 = 144.'], '144')),
      [],
    );
    assert.deepEqual(
      messagesOf(
        reasoningOf('What is 12 * 12? I think it is 144.', ['12 * 12 = 144.', 'You are right.'], '144'),
      ),
      [],
    );
  });
});

describe('loop and early-answer', () => {
  const checks = Array.from({ length: 9 }, (_, round) => `Let me look at it in way number ${round + 1}.`);

  it('reports a loop once, however long it is', () => {
    const steps = Array.from({ length: 30 }, (_, step) =>
      step % 2 ? 'Or perhaps the lamp is off after all.' : 'The switch is up, so the lamp is on.',
    );
    assert.deepEqual(
      gatherEvidence(reasoningOf(null, steps)).findings.map(({ rule, place }) => [rule, place]),
      [['loop', 4]],
    );
  });

  it('passes a refrain between new steps', () => {
    assert.deepEqual(
      messagesOf(
        reasoningOf(
          null,
          checks.flatMap((check) => [check, 'That one does not fit, so I move on.']),
        ),
      ),
      [],
    );
  });

  it('passes long thinking that changes its answer', () => {
    assert.deepEqual(
      messagesOf(thought('Pick one.', ['The answer is 17.', ...checks, 'The answer is 18.'], '18')),
      [],
    );
  });
});
