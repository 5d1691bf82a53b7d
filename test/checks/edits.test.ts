import assert from 'node:assert/strict';
import fc from 'fast-check';
import { madeUpTrace } from '../../scripts/bench/made-up-traces';
import { gatherEvidence } from '../../server/src/core/checks/evidence';
import { checks } from '../../server/src/core/checks/registry';
import { Memo, type Reader } from '../../server/src/core/text/memo';
import { reasoningOf } from '../support/reasoning';

interface Draft {
  readonly problem: string;
  readonly steps: readonly string[];
}

const DRAFTS: Draft[] = [
  ...checks.flatMap(({ rule }) => (rule?.example.steps.length ? rule.example : [])),
  madeUpTrace(3, 12),
  { problem: 'Find the value.', steps: ['Let f(x) = 2x + 1.', 'Then f(3) = 7.', 'So f(y + 1) = 2y + 3.'] },
  {
    problem: 'Let a * b = 2a - b. Find 3 * 4.',
    steps: ['3 * 4 = 2.', 'Then 2 + 5 = 8.', 'The answer is 8.'],
  },
  { problem: 'Solve x + y = 7 and x - y = 1.', steps: ['Adding, 2x = 8.', 'So x = 4.', 'Then y = 3.'] },
  { problem: 'She works every day.', steps: ['A week has 5 days.', 'Work mod 7.', '3 * 4 = 5.'] },
];

const draft = fc.constantFrom(...DRAFTS);
const withDigit = (text: string, at: number, digit: number): string => {
  const digits = [...text.matchAll(/\d/g)];
  const index = digits[at % digits.length]?.index ?? text.length;
  return `${text.slice(0, index)}${digit}${text.slice(index + 1)}`;
};

const edit = fc
  .record({ kind: fc.nat(6), at: fc.nat(99), where: fc.nat(99), digit: fc.nat(9), other: draft })
  .map(({ kind, at, where, digit, other }) => ({ problem, steps }: Draft): Draft => {
    const step = at % steps.length;
    const text = steps[step] ?? '';
    return [
      { problem, steps: steps.with(step, withDigit(text, where, digit)) },
      { problem, steps: steps.with(step, text.slice(0, where)) },
      { problem, steps: steps.toSpliced(where % steps.length, 0, text) },
      { problem, steps: steps.toSpliced(step, 0, ...other.steps) },
      { problem, steps: steps.length > 1 ? steps.toSpliced(step, 1) : steps },
      { problem: withDigit(problem, where, digit), steps },
      { problem: other.problem, steps },
    ][kind];
  });

/** Notes each text that is read, and counts what is derived, rather than recalled. */
class WatchedMemo extends Memo {
  readonly texts = new Set<string>();
  derived = 0;
  readonly #watched = new Map<unknown, unknown>();

  override read<T>(reader: Reader<T>, text: string): T {
    return super.read(
      this.#watch(reader, (read) => this.texts.add(read)),
      text,
    );
  }

  override derive(compute, ...args) {
    return super.derive(
      this.#watch(compute, () => this.derived++),
      ...(args as [unknown]),
    ) as never;
  }

  #watch<F extends (...args: never[]) => unknown>(work: F, note: (first: never) => void): F {
    if (!this.#watched.has(work))
      this.#watched.set(work, (...args: never[]) => (note(args[0]), work(...args)));
    return this.#watched.get(work) as F;
  }
}

describe('checking a trace again after an edit', () => {
  it('finds what checking it afresh finds', () => {
    const capacity = fc.constantFrom(undefined, undefined, 300);
    fc.assert(
      fc.property(draft, fc.array(edit, { minLength: 4, maxLength: 8 }), capacity, (first, edits, size) => {
        const memo = new Memo(size);
        let current = first;
        for (const change of [(same: Draft) => same, ...edits]) {
          current = change(current);
          const reasoning = reasoningOf(current.problem, current.steps);
          memo.turn();
          assert.deepEqual(gatherEvidence(reasoning, memo), gatherEvidence(reasoning));
        }
      }),
      { seed: 15, numRuns: 80 },
    );
  });

  it('carries a fix through each of two equal steps', () => {
    const steps = ['6 * 14 = 86 figs.', '86 - 9 = 77 figs.', '86 - 9 = 77 figs.'];
    const [{ fix }] = gatherEvidence(
      reasoningOf('6 trays hold 14 figs each. 9 go.', steps),
      new Memo(),
    ).findings;
    assert.deepEqual(
      fix.carried.map(({ place, newText }) => `${place}: ${newText}`),
      ['1: 84', '1: 75', '2: 84', '2: 75'],
    );
  });

  for (const [name, change] of [
    ['a changed step', (steps: readonly string[], text: string) => steps.with(30, text)],
    ['a new step', (steps: readonly string[], text: string) => steps.toSpliced(30, 0, text)],
  ] as const) {
    it(`reads only ${name}, and keeps what it worked out from the others`, () => {
      const steps = Array.from(
        { length: 60 },
        (_, n) => `Since ${n + 2}x = ${3 * n + 6}, we get x = 3, and ${n} + 5 = ${n + 5}.`,
      );
      const memo = new WatchedMemo();
      gatherEvidence(reasoningOf('Find x.', steps), memo);
      assert.ok(steps.every((step) => memo.texts.has(step)));
      const derivedAtFirst = memo.derived;

      memo.texts.clear();
      memo.derived = 0;
      memo.turn();
      const text = 'Then 7x = 21, and 2 + 2 = 4.';
      gatherEvidence(reasoningOf('Find x.', change(steps, text)), memo);
      assert.deepEqual([...memo.texts], [text]);
      assert.ok(memo.derived < derivedAtFirst / 20, `${memo.derived} of ${derivedAtFirst}`);
    });
  }
});
