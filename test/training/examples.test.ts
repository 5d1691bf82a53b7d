import assert from 'node:assert/strict';
import { exampleOf, inParagraphs, unfinished } from '../../server/training/prepare/example';
import { hintReader } from '../../server/training/prepare/hints';
import type { Row } from '../../server/training/prepare/row';
import { teacherScores } from '../../server/training/prepare/teacher';

function rowOf(steps: string[], more: Partial<Row> = {}): Row {
  return {
    id: 'a',
    source: 's',
    problem: 'Add 3 and 4.',
    steps,
    first_error: null,
    final_answer_correct: null,
    ...more,
  };
}

describe('training examples', () => {
  const steps = Array.from({ length: 12 }, (_, step) => `This is sentence ${step}.`);
  const examples = steps.map((id) => exampleOf(rowOf(steps, { id, first_error: 7 }), 'any'));

  it('keep their text and their wrong sentence when joined into paragraphs', () => {
    const joined = examples.map(inParagraphs);
    assert.ok(joined.some((example) => example.steps.length < steps.length));
    for (const example of joined) {
      assert.equal(example.steps.join('\n'), steps.join('\n'));
      assert.match(example.steps[example.firstError!]!, /sentence 7\./);
    }
  });

  it('are clean when cut before their error', () => {
    const cut = examples.map(unfinished);
    assert.deepEqual(new Set(cut.map(({ firstError }) => firstError)), new Set([-1, 7]));
    for (const example of cut) assert.equal(example.firstError, example.steps.length > 7 ? 7 : -1);
  });

  it('of one problem fall on one side of the split, however a set words it', () => {
    const lotOf = (problem: string) => exampleOf(rowOf(['x'], { problem, id: problem }), 'any').lot;
    assert.equal(lotOf('Add  3 and 4.\nA: 7 \nB: 8'), lotOf('Add 3 and 4.'));
    assert.notEqual(lotOf('Add 3 and 5.'), lotOf('Add 3 and 4.'));
  });

  it("share a teacher's score among the steps that it covered", () => {
    const teacher = { teacher_steps: ['aaaa bbbb', 'cccc'], teacher_scores: [0.25, 0.9] };
    assert.deepEqual(teacherScores(rowOf(['aaaa', 'bbbb', 'cccc'], teacher)), [0.5, 0.5, 0.9]);
    assert.equal(
      teacherScores(rowOf(['text that the teacher never saw', 'aaaa', 'bbbb', 'cccc'], teacher)),
      null,
    );
  });

  it('get hints from the numbers that right solutions hold', () => {
    const hintsOf = hintReader([rowOf(['3 + 4 = 7, and twice 7 is 14'], { final_answer_correct: true })]);
    const hints = hintsOf(exampleOf(rowOf(['3 + 4 = 7', 'Twice 7 is 15']), 'any'));
    assert.deepEqual(
      hints.map(([leastSupport]) => leastSupport),
      [1, 0],
    );
  });
});
