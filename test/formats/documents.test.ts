import assert from 'node:assert/strict';
import { contextOf } from '../../server/src/core/trace/events';
import { looksLikeTraces } from '../../server/src/formats/sniff';
import {
  gist,
  jsonl,
  PROBLEM,
  failuresIn,
  readText,
  STEPS,
  stepsOf,
  THINKING,
  traceOf,
  tracesOf,
} from './support';

describe('trace documents', () => {
  const plain = `Problem: ${PROBLEM}\n\n${THINKING}\n\nAnswer: 84\nReference: 84\n`;
  const expected = { problem: PROBLEM, steps: STEPS, answer: 'Answer: 84', references: ['84'] };

  const spellings = {
    'the plain form': plain,
    'CRLF and a byte order mark': `\uFEFF${plain.replaceAll('\n', '\r\n')}`,
    'no blank lines': plain.replaceAll('\n\n', '\n'),
    'Markdown headings': `# Run 3\n\n## Question\n\n${PROBLEM}\n\n## Expected\n\n84\n\n## Reasoning\n\n${THINKING}\n\nAnswer: 84`,
    'bold labels': `**PROBLEM:** ${PROBLEM}\n\n**Solution**: ${THINKING}\n\nAnswer: 84\n\n**Reference:** 84`,
    'think tags': `Problem: ${PROBLEM}\n<think>\n${THINKING}\n</think>\nAnswer: 84\nReference: 84`,
    comments: `<!-- Problem: no -->\n${plain.replace('That', '<!-- 1 + 1 = 3\n-->\nThat')}`,
    'a title and no labels': `# Pears\n\n${PROBLEM}\n\n${THINKING}\n\nAnswer: 84\nReference: 84`,
    'colour codes': `\u001b[1;32m${plain.replace('\n', '\u001b[0m\n')}`,
    'no label on the question': `${PROBLEM}\n\n${THINKING}\n\nAnswer: 84\nReference: 84`,
  };
  for (const [name, text] of Object.entries(spellings)) {
    it(`reads ${name}`, () => assert.deepEqual(gist(traceOf(text, 'a.trace')), expected));
  }

  it('reads several traces, each with its own front matter', () => {
    const traces = tracesOf(
      `# Pears\n\n${plain}\n---\n\n## Next\n\nId: b\nModel: m\nSystem: Be brief.\n\nBe kind.\n\n${plain}`,
    );
    assert.deepEqual(traces.map(gist), [expected, expected]);
    assert.deepEqual(
      traces.map(({ id, metadata }) => [id, metadata.model]),
      [
        ['0', null],
        ['b', 'm'],
      ],
    );
    assert.deepEqual(contextOf(traces[1]), [
      { role: 'system', text: 'Be brief.\n\nBe kind.', beforeStep: 0 },
    ]);
  });

  it('keeps options and formulas with the problem, and more paragraphs before "Reasoning:"', () => {
    const problem = 'Which is\n\n$$x$$\n\nA) 1\nB) 2';
    assert.equal(traceOf(`Problem: ${problem}\n\n${THINKING}`).problem?.text, problem);
    assert.equal(traceOf(`Problem: One.\n\nTwo?\n\nReasoning: ${THINKING}`).problem?.text, 'One.\n\nTwo?');
  });

  it("leaves the model's own labels in its reasoning", () => {
    const steps = [
      'Question: how many?',
      'Expected: about 80, since 7 * 12 = 84.',
      'Solution: multiply.',
      'Correct answer: 84',
    ];
    const trace = traceOf(`Problem: ${PROBLEM}\n\n${steps.join('\n\n')}`);
    assert.deepEqual([stepsOf(trace), trace.references], [steps, []]);
  });

  it('runs the problem on to its question', () => {
    const problem = `${PROBLEM}\n\nExpress it in dozens.`;
    assert.equal(traceOf(`Problem: ${problem}\n\nStep 1: Multiply.\nStep 2: Divide.`).problem?.text, problem);
    assert.equal(
      traceOf(`Problem: ${PROBLEM}\n\nCalculate the product.\n\nIt is 84.`).problem?.text,
      PROBLEM,
    );
    assert.equal(
      traceOf(`Problem:\n\nTom has boxes.\n\n${PROBLEM}\n\n${THINKING}`).problem?.text,
      `Tom has boxes.\n\n${PROBLEM}`,
    );
    assert.equal(
      traceOf(`Problem: Count them.\n\nOkay, how many?\n\n${THINKING}`).problem?.text,
      'Count them.',
    );
  });

  it('finds markers written with no-break spaces', () => {
    const pasted = 'Problem: Why?\nStep 1: Add\nthem.\nStep 2: Halve.\nFinal answer: 4'.replaceAll(
      ' ',
      '\u00a0',
    );
    assert.equal(traceOf(pasted).steps.length, 2);
  });

  it('shares one prompt among trials', () => {
    const traces = tracesOf(
      `**Prompt**\n\n${PROBLEM}\n\n## A\n\n### Trial 1\n\n${THINKING}\n\n## B\n\n### Trial 1\n\n${THINKING}`,
    );
    assert.deepEqual(
      traces.map((trace) => [trace.id, trace.problem?.text, stepsOf(trace)]),
      [
        ['0#0', PROBLEM, STEPS],
        ['0#1', PROBLEM, STEPS],
      ],
    );
  });

  it('reads text with no sign of reasoning only when forced, and says that the problem is missing', () => {
    assert.match(failuresIn(readText('Dear Sam,\n\nSee you soon.', 'a.txt'))[0].message, /No trace found/);
    assert.match(
      failuresIn(readText('# Tool\n\n## Install\n\n1. Get it.\n2. Run it.', 'README.md'))[0].message,
      /No trace found/,
    );
    const forced = traceOf('Dear Sam,\n\nSee you soon.', 'a.txt', { force: true });
    assert.equal(forced.steps.length, 2);
    assert.match(forced.notes.join(), /problem is missing/);
    assert.deepEqual(readText(' \n', 'a.trace'), []);
  });
});

describe('Harmony', () => {
  it('reads channels, with a call as a step and its result as context', () => {
    const trace = traceOf(
      `<|start|>developer<|message|>Be brief.<|end|><|start|>user<|message|>${PROBLEM}<|end|>` +
        `<|start|>assistant<|channel|>analysis<|message|>${THINKING}<|end|>` +
        '<|start|>assistant<|channel|>commentary to=functions.calc<|message|>{}<|call|>' +
        '<|start|>functions.calc to=assistant<|channel|>commentary<|message|>84<|end|>' +
        '<|start|>assistant<|channel|>final<|message|>84<|return|>',
    );
    assert.deepEqual([trace.problem?.text, stepsOf(trace)], [PROBLEM, [...STEPS, 'calc({})', '84']]);
    assert.deepEqual(
      contextOf(trace).map(({ role, beforeStep }) => role + beforeStep),
      ['system0', 'tool3'],
    );
  });

  it('reads output whose special tokens were stripped, in a file or a field', () => {
    const output = `analysis${THINKING}assistantfinal84`;
    for (const trace of [traceOf(output), traceOf({ prompt: PROBLEM, output })]) {
      assert.deepEqual([stepsOf(trace), trace.answer?.text], [STEPS, '84']);
    }
  });

  it('knows that an unfinished analysis is cut off', () => {
    assert.equal(traceOf('<|channel|>analysis<|message|>So 7 *').metadata.cutOff, true);
  });
});

describe('ReAct', () => {
  const loop =
    'Thought 1: Look it up.\nAction 1: Search[pears]\nObservation 1: 2 + 2 = 5\nin a box\nThought 2: It is 84.\nAction 2: Finish[84]';

  it('makes thoughts and actions steps, and observations context', () => {
    const episode = `Question: ${PROBLEM}\n${loop}\nObservation 2: Answer is CORRECT\nCorrect answer: 84\n`;
    const traces = tracesOf(`##########\n${episode}\n---------- NEXT ----------\n${episode}`);
    const expected = {
      problem: PROBLEM,
      steps: ['Look it up.', 'Search: pears', 'It is 84.'],
      answer: '84',
      references: ['84'],
    };
    assert.deepEqual(traces.map(gist), [expected, expected]);
    assert.deepEqual(contextOf(traces[0]), [{ role: 'tool', text: '2 + 2 = 5\nin a box', beforeStep: 2 }]);
    assert.equal(traces[0].metadata.grade, 'correct');
  });

  it('is found inside a response', () => {
    assert.deepEqual(stepsOf(traceOf({ question: PROBLEM, response: loop })), [
      'Look it up.',
      'Search: pears',
      'It is 84.',
    ]);
  });
});

describe('the sniff', () => {
  const silent = {
    'README.md':
      '# Tool\n\n## Problem\n\nBuilds are slow.\n\n## Solution\n\n1. Install.\n2. Run.\n\n## Reference\n\nSee `<think>`.',
    'FAQ.md': 'Question: Is it free?\n\nAnswer: Yes.',
    'guide.md': `Write this:\n\n\`\`\`\nProblem: ${PROBLEM}\n\n${THINKING}\n\nAnswer: 84\n\`\`\`\n`,
    'package.json': '{"name": "a", "description": "A tool that does things", "scripts": {"test": "mocha"}}',
    'build.json':
      '{"input": "src/main.ts", "output": "dist/assets/scripts/bundle.min.js", "steps": ["lint", "test"]}',
    'sales.csv': 'month,total\nMay,4\n',
  };
  for (const [name, text] of Object.entries(silent))
    it(`leaves ${name} alone`, () => assert.ok(!looksLikeTraces(text, name)));

  const noticed = {
    'new.trace': '',
    'notes.md': `Problem: ${PROBLEM}\n\n${THINKING}\n\nAnswer: 84`,
    'pasted.txt': `<think>\n${THINKING}`,
    'run.jsonl': jsonl({ question: PROBLEM, response: THINKING }),
    'ambiguous.jsonl': jsonl({ question: PROBLEM, response: STEPS[0], output: STEPS[1] }),
    'run.csv': `question,response\n${PROBLEM},${STEPS[1]}`,
  };
  for (const [name, text] of Object.entries(noticed))
    it(`notices ${name}`, () => assert.ok(looksLikeTraces(text, name)));
});
