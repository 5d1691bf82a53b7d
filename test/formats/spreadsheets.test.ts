import assert from 'node:assert/strict';
import { gist, PROBLEM, STEPS, stepsOf, tracesOf } from './support';

const ROW = 'What is it?;It is 2 * 3 = 6.';
const table = (...rows: string[]) =>
  tracesOf(['question;response;reference', ...rows, ''].join('\n'), 'a.csv');
const referencesOf = (...cells: string[]) =>
  table(...cells.map((cell) => `${ROW};${cell}`)).map(({ references }) => references.join('|'));
const quoted = (text: string) => `"${text.replaceAll('"', '""')}"`;

describe("a spreadsheet's numbers", () => {
  const cases: [string, string[], string[]][] = [
    [
      'decimal commas',
      ['12,5', '1.800', '0,125', '-1.234,25', '2\u00a0345\u00a0000', 'Oslo'],
      ['12.5', '1800', '0.125', '-1234.25', '2345000', 'Oslo'],
    ],
    ['thousands points alone', ['2.345.000', '1.800'], ['2345000', '1800']],
    ['decimal points', ['12.5', '1.800', '1,2'], ['12.5', '1.800', '1,2']],
    ['losses', ['7', '(3)', '($1,234.50)', '15-'], ['7', '-3', '-$1,234.50', '-15']],
    ['losses with decimal commas', ['0,5', '(1.234,5)'], ['0.5', '-1234.5']],
    ['brackets among other answers', ['Oslo', '(3)', '(1,2)', '(2.50)'], ['Oslo', '(3)', '(1,2)', '-2.50']],
    ['options in brackets', ['(1)', '(3)'], ['(1)', '(3)']],
    ['missing numbers', ['7', 'n/a', 'NaN', '#DIV/0!'], ['7', '', '', '']],
    ['"n/a" among words', ['Oslo', 'n/a', '#N/A'], ['Oslo', 'n/a', '']],
  ];
  for (const [name, cells, expected] of cases)
    it(`reads ${name}`, () => assert.deepEqual(referencesOf(...cells), expected));

  it('leaves two roots alone where commas part the columns', () => {
    const [trace] = tracesOf('question,response,reference\nWhat is x?,It is 1 or 2.,"1,2"\n', 'a.csv');
    assert.deepEqual(trace.references, ['1,2']);
  });
});

describe("a spreadsheet's other rows", () => {
  it('are no traces, and take no position', () => {
    const rows = [
      ';(text);kg',
      `${ROW};6`,
      'Subtotal;;6',
      'question;response;reference',
      `${ROW};7`,
      '"Grand Total";;"1.234,5"',
    ];
    assert.deepEqual(
      table(...rows).map(({ id, references }) => [id, ...references]),
      [
        ['0', '6'],
        ['1', '7'],
      ],
    );
  });

  it('are not seen in short or unanswered records', () => {
    assert.deepEqual(
      table('Hi;Hello;ok', 'Total;It is 2 + 3 = 5.;5', 'Why?;;4').map(({ references }) => references[0]),
      ['ok', '5', '4'],
    );
  });
});

describe('what Python prints into a cell', () => {
  const row = (...cells: string[]) => table(cells.map(quoted).join(';'))[0];

  it('is a conversation again, also as NumPy prints it', () => {
    const system = "{'role': 'system', 'content': 'Be brief.', 'name': None}";
    const reply = `'${STEPS.join('\\n\\n')}'`;
    const expected = { problem: PROBLEM, steps: STEPS, answer: undefined, references: ['84', "it's 84"] };
    for (const [gap, references] of [
      [', ', `[84, "it's 84"]`],
      ['\n ', `array([np.int64(84), "it's 84"], dtype=object)`],
    ]) {
      const prompt = ` [${system}${gap}{'role': 'user', 'content': '${PROBLEM}'}]`;
      assert.deepEqual(
        gist(row(prompt, `[{'role': 'assistant', 'content': ${reply}}]`, references)),
        expected,
      );
    }
    assert.deepEqual(stepsOf(row(PROBLEM, `{'role': 'assistant', 'content': ${reply}}`, '84')), STEPS);
  });

  it('gives the answers in a dict or a list of one, and leaves any other value whole', () => {
    const whole = ['[2, 5]', '[[1, 0], [0, 1]]', "{'a': 1}", "['a'] + x", '{1, 2}', '[]'];
    const cells = ["{'target': array(['a', 'b'], dtype=object)}", '[108]', "['\\U0001f350' 'b']", ...whole];
    assert.deepEqual(referencesOf(...cells.map(quoted)), ['a|b', '108', '🍐|b', ...whole]);
  });

  it('gives steps their labels', () => {
    const [trace] = tracesOf(`problem,steps,step_labels\nWhy?,"['a', 'b']","[1, -1]"\n`, 'a.csv');
    assert.deepEqual(trace.labels, { steps: ['correct', 'incorrect'], firstError: 1 });
  });
});
