import assert from 'node:assert/strict';
import { gatherEvidence } from '../../server/src/core/checks/evidence';
import { judgeOutcome } from '../../server/src/core/maths/answers/outcome';
import { sourceSpan } from '../../server/src/core/text/passage';
import { textAt } from '../../server/src/core/text/span';
import { backgroundOf, passagesOf, sentenceSteps } from '../../server/src/core/trace/passages';
import { renderRecord } from '../../server/src/formats/editing/render-record';
import type { SourcedTrace } from '../../server/src/formats/record';
import { describeWithShared, sharedPath } from '../support/shared';
import { failuresIn, gist, readFile, readText, stepsOf, traceOf, tracesIn, tracesOf } from './support';

const QUESTION = 'When did the Alder Bridge open?';
const DOCS = ['The Alder Bridge opened in 1932.', 'It carries eight lanes of traffic.'];
const [FIRST, SECOND] = DOCS;
const SENTENCES = ['The bridge opened in 1932.', 'It has eight lanes.'];
const REPLY = SENTENCES.join(' ');
const IDEAL = ['An ideal passage that the model never saw. '.repeat(6).trim()];

const textsOf = (trace: SourcedTrace) => passagesOf(trace).map(({ text }) => text);
const reading = (trace: SourcedTrace) => ({ ...gist(trace), passages: textsOf(trace) });
const chat = (...messages: object[]) => ({ messages: [...messages, { role: 'assistant', content: REPLY }] });
const asked = (content: unknown) => ({ role: 'user', content });

/** Its record's tab must read as the record does. */
function readWithTab(input: unknown, name = '', map = {}) {
  const trace = traceOf(input, name, { map });
  const shown = traceOf(renderRecord(trace).text);
  const facts = (each: SourcedTrace) => [
    reading(each),
    passagesOf(each).map(({ citedAs }, index) => citedAs ?? index + 1),
    judgeOutcome(each).outcome,
  ];
  assert.deepEqual(facts(shown), facts(trace));
  return trace;
}

describe('passages in the fields of a record', () => {
  const as = (key: string) => DOCS.map((text) => ({ [key]: text, metadata: { source: 'a.pdf' } }));
  const promptfoo = (vars: object, output: unknown) => ({
    prompt: { raw: QUESTION },
    provider: { id: 'p' },
    success: true,
    vars: { ...vars, expected: '1932' },
    response: { output },
  });
  const plain = { question: QUESTION, response: REPLY, reference: '1932' };
  const records = {
    RAGAS: {
      user_input: QUESTION,
      reference_contexts: IDEAL,
      retrieved_contexts: DOCS,
      response: REPLY,
      reference: '1932',
    },
    'RAGAS 0.1': { question: QUESTION, contexts: DOCS, answer: REPLY, ground_truth: '1932' },
    DeepEval: {
      input: QUESTION,
      context: IDEAL,
      retrievalContext: DOCS,
      actualOutput: REPLY,
      expectedOutput: '1932',
    },
    promptfoo: promptfoo({ query: QUESTION, context: DOCS }, REPLY),
    "promptfoo's contextTransform": promptfoo({}, { answer: REPLY, context: DOCS }),
    RAGChecker: { query: QUESTION, retrieved_context: as('text'), response: REPLY, gt_answer: '1932' },
    LlamaIndex: {
      query: QUESTION,
      response: { response: REPLY, source_nodes: DOCS.map((text) => ({ node: { text }, score: 1 })) },
      reference_answer: '1932',
    },
    Haystack: {
      questions: [QUESTION],
      contexts: [DOCS],
      predicted_answers: [REPLY],
      ground_truth_answers: ['1932'],
    },
    LangChain: { input: QUESTION, context: as('pageContent'), answer: REPLY, expected: '1932' },
    RetrievalQA: { query: QUESTION, source_documents: as('page_content'), result: REPLY, answer: '1932' },
    'a conversation': { ...chat(asked(QUESTION)), documents: DOCS, reference: '1932' },
    ...Object.fromEntries(
      ['documents', 'passages', 'evidence', 'sources'].map((key) => [key, { ...plain, [key]: DOCS }]),
    ),
  };
  for (const [name, record] of Object.entries(records))
    it(`reads ${name}`, () => {
      const trace = readWithTab(record);
      const expected = {
        problem: QUESTION,
        passages: DOCS,
        steps: SENTENCES,
        answer: undefined,
        references: ['1932'],
      };
      assert.deepEqual([reading(trace), trace.notes], [expected, []]);
      const source = JSON.stringify(record);
      assert.deepEqual(
        passagesOf(trace).map((passage) => textAt(source, sourceSpan(passage))),
        DOCS,
      );
    });

  it('gives each question of parallel lists its own passages', () => {
    const lists = {
      questions: ['When?', 'How wide?'],
      contexts: [[FIRST], [SECOND]],
      predicted_answers: SENTENCES,
    };
    assert.deepEqual(
      tracesOf(JSON.stringify(lists), 'run.json').map((trace) => [
        trace.problem?.text,
        textsOf(trace),
        stepsOf(trace),
      ]),
      [
        ['When?', [FIRST], [SENTENCES[0]]],
        ['How wide?', [SECOND], [SENTENCES[1]]],
      ],
    );
  });

  it("reads a Python list in a table's cell", () => {
    const table = `question,contexts,answer\n${QUESTION},"['${FIRST}', '${SECOND}']",${REPLY}\n`;
    assert.deepEqual(textsOf(readWithTab(table, 'run.csv')), DOCS);
    assert.equal(traceOf(`question,contexts,answer\n${QUESTION},,1932\n`, 'run.csv').answer?.text, '1932');
  });

  it('takes no addresses, topics, tokens or examples for passages', () => {
    const example = { role: 'user', content: FIRST, example: true };
    const records = [
      { ...plain, sources: ['https://example.org/a', 'b.pdf'] },
      { ...plain, context: 'geography' },
      { ...plain, context: [128, 9, 77] },
      { ...plain, retrieval_context: [], context: IDEAL },
      chat(example, { role: 'critic', content: SECOND }, asked(QUESTION)),
    ];
    for (const record of records)
      assert.deepEqual([textsOf(traceOf(record)), stepsOf(traceOf(record))], [[], [REPLY]]);
  });

  it('keeps titles and numeric ids', () => {
    const documents = [
      { id: 17, title: 'Alder Bridge', text: SECOND },
      { id: 'f3a9', text: FIRST },
    ];
    assert.deepEqual(
      passagesOf(readWithTab({ ...plain, documents })).map(({ text, citedAs }) => [text, citedAs]),
      [
        [`Alder Bridge\n${SECOND}`, 17],
        [FIRST, undefined],
      ],
    );
  });

  it('lets a reply cite a passage by its id', () => {
    const documents = [{ doc_id: 17, text: FIRST }];
    const { findings } = gatherEvidence(
      traceOf({ ...plain, documents, response: 'It opened in 1932 [17]. It opened [18].' }),
    );
    assert.deepEqual(
      findings.map(({ rule, place }) => [rule, place]),
      [['false-citation', 1]],
    );
  });

  it('names a long field that it leaves unread, with the map that reads it', () => {
    const record = { ...plain, kb: { hits: IDEAL }, feedback: IDEAL[0], short: FIRST };
    assert.deepEqual(traceOf(record).notes, [
      'The field "kb.hits" was not read. If the model was given it, add --map context=kb.hits.',
    ]);
    const mapped = readWithTab(record, '', { context: 'kb.hits' });
    assert.deepEqual([textsOf(mapped).length, mapped.notes], [1, []]);
    assert.deepEqual(traceOf({ ...plain, question: `${IDEAL[0]} ${QUESTION}`, story: IDEAL[0] }).notes, []);
  });
});

describe('documents pasted in a prompt', () => {
  const each = (write: (text: string, number: number) => string, gap = '\n') =>
    DOCS.map((text, index) => write(text, index + 1)).join(gap);
  const both = [DOCS.join('\n\n')];
  const prompts: Record<string, [string, string[]]> = {
    tags: [`Use the <document> tags.\n${each((text) => `<document>${text}</document>`)}\n${QUESTION}`, DOCS],
    'nested tags': [
      `<documents>${each((text, n) => `<document index="${n}"><source>a.pdf</source><document_content>\n${text}\n</document_content></document>`)}</documents>\n${QUESTION}`,
      DOCS,
    ],
    'one tag': [`<context>\n${both[0]}\n</context>\n\n${QUESTION}`, both],
    'numbers in a tag': [`<context>\n${each((text, n) => `[${n}] ${text}`)}\n</context>\n${QUESTION}`, DOCS],
    'a label': [`Context: ${both[0]}\n\nQuestion: ${QUESTION}\nAnswer:`, both],
    'a label below the question': [`Question: ${QUESTION}\n\n## Context\n${both[0]}`, both],
    'a label and no other': [`Context:\n${both[0]}\n\n${QUESTION}`, both],
    'one line': [`Context: ${FIRST} Question: ${QUESTION}`, [FIRST]],
    'named numbers': [`${each((text, n) => `Passage ${n}: ${text}`, '\n\n')}\n\n${QUESTION}`, DOCS],
    'bare numbers': [
      `Cite as in [1].\n\n${each((text, n) => `[${n}] ${text}`)}\n\nQuestion: ${QUESTION}`,
      DOCS,
    ],
    rules: [
      `Context information is below.\n-----\n${both[0]}\n-----\nGiven that, answer.\nQuery: ${QUESTION}`,
      both,
    ],
    'an announcement': [
      `Use the following pieces of context to answer.\n\n${both[0]}\n\nQuestion: ${QUESTION}`,
      both,
    ],
  };
  for (const [name, [prompt, passages]] of Object.entries(prompts))
    it(`reads ${name}, and keeps the problem whole`, () => {
      const trace = readWithTab({ prompt, response: REPLY });
      assert.deepEqual([trace.problem?.text, textsOf(trace), stepsOf(trace)], [prompt, passages, SENTENCES]);
      const rest = backgroundOf(trace)
        .map(({ text }) => text)
        .join(' ');
      assert.deepEqual([rest.includes(QUESTION), rest.includes(FIRST)], [true, false]);
    });

  it('reads a system prompt, and blocks of documents', () => {
    const blocks = [
      { type: 'document', source: { type: 'text', media_type: 'text/plain', data: FIRST } },
      { type: 'search_result', source: 'kb', content: [{ type: 'text', text: SECOND }] },
      { type: 'text', text: QUESTION },
    ];
    const system = { role: 'system', content: each((text) => `<doc>${text}</doc>`) };
    for (const record of [chat(asked(blocks)), chat(system, asked(QUESTION))]) {
      const trace = readWithTab(record);
      assert.deepEqual([trace.problem?.text, textsOf(trace), trace.notes], [QUESTION, DOCS, []]);
    }
  });

  it('takes no scene, code, output or list of works for one', () => {
    const prompts = [
      'Context: I am writing a speech for my sister.\n\nTask: Write its opening.',
      '<context>You are a tutor for young children.</context>\nExplain tides.',
      'Why does this fail?\n<document>\nfunction f(a) { return g(a); }\nconst x = f(1);\n</document>',
      'R prints this. Why?\n[1] 3 4 5\n[2] 6 7 8',
      'Improve my essay.\n[1] Ames et al. On old bridges (1999).\n[2] Bell et al. On new bridges (2004).',
      'Source: AMC 2004\n\nFind the least prime above 90.',
    ];
    for (const prompt of prompts) assert.deepEqual(textsOf(traceOf({ prompt, response: REPLY })), [], prompt);
  });
});

describe("a tool's results", () => {
  const used = (name: string, result: unknown) => [
    { role: 'assistant', tool_calls: [{ id: name, function: { name, arguments: '{}' } }] },
    {
      role: 'tool',
      tool_call_id: name,
      content: typeof result === 'string' ? result : JSON.stringify(result),
    },
  ];
  const hits = {
    query: 'when did it open',
    result: [DOCS.map((contents) => ({ document: { contents }, score: 1 }))],
  };

  it('are passages where a search gives documents', () => {
    const trace = readWithTab(chat(asked(QUESTION), ...used('search', hits)));
    assert.deepEqual(
      [textsOf(trace), stepsOf(trace).slice(1), sentenceSteps(trace)],
      [DOCS, SENTENCES, [1, 2]],
    );
    assert.deepEqual(textsOf(readWithTab(chat(asked(QUESTION), ...used('wiki_lookup', FIRST)))), [FIRST]);
  });

  it('are none where they are records or failures, or the agent mostly did other things', () => {
    const runs = [
      used('search_flights', [{ flight: 'HA12', status: 'on time', prices: { economy: 120 } }]),
      used('search_flights', 'Flight HA12 leaves at ten from gate four.'),
      used('search', 'No results were found for that query.'),
      used('search', 'Error: the index is not ready yet.'),
      [...used('search', hits), ...used('edit_file', 'The file has been updated.')],
    ];
    for (const run of runs) assert.deepEqual(textsOf(traceOf(chat(asked(QUESTION), ...run))), []);
  });
});

describe('a trace document with a context', () => {
  const numbered = `[1] ${FIRST}\n\n[2] ${SECOND}`;
  const documents = {
    above: `Context:\n${numbered}\n\nProblem: ${QUESTION}\n\n${REPLY}\n`,
    below: `Question: ${QUESTION}\nContext:\n${numbered}\n\n${REPLY}\n`,
    'with labels': `Question: ${QUESTION}\n\nContext 1: ${FIRST}\nContext 2: ${SECOND}\n\nResponse: ${REPLY}\n`,
  };
  for (const [name, text] of Object.entries(documents))
    it(`reads it ${name}, in each trace`, () => {
      const traces = tracesOf(`${text}\n${text}`, 'two.trace');
      assert.deepEqual(
        traces.map((trace) => [trace.problem?.text, textsOf(trace), stepsOf(trace)]),
        Array(2).fill([QUESTION, DOCS, SENTENCES]),
      );
    });
});

describe('a reply to passages', () => {
  const replying = (response: string, more = {}) =>
    readWithTab({ problem: QUESTION, contexts: DOCS, response, ...more });
  const cuts = (gap: string, ...steps: string[]) =>
    assert.deepEqual(stepsOf(replying(steps.join(gap))), steps);

  it('is cut into sentences', () => {
    cuts(
      ' ',
      'Dr. J. K. Ames built it in the U.S. in 1932.',
      'It cost $1.5 million (No. 4 on Jan. 3).',
      'Why so much?',
    );
    cuts(
      ' ',
      'Yes. It opened in 1932.[1]',
      'It is "wide." [2][1]',
      'It is in the U.S.',
      'The rest is `a. B` code.',
    );
    cuts('', '桥于1932年开通。', '它有八条车道。');
    cuts(
      '\n\n',
      'The bridge was opened to traffic by the Governor of New South\nWales in 1932.',
      'It is wide.',
    );
  });

  it('has a step for each heading, item, row and block of code', () => {
    cuts(
      '\n',
      '## Facts',
      'These matter:',
      '1. It opened in 1932',
      '2. **Lanes:** eight of them',
      '- it is grey',
    );
    cuts(
      '\n',
      'See below.',
      '| Year | Lanes |\n|---|---|',
      '| 1932. Or so | 8 |',
      '```\nrun. It\n\nnow\n```',
      'That is all.',
    );
    assert.deepEqual(sentenceSteps(replying('Run this:\n```\nopen\n```')), [0]);
  });

  it('keeps the steps of a worked calculation, and those that a record gives', () => {
    cuts(
      '\n\n',
      'Take the lanes. So 8 * 2 = 16.',
      'Add one. Then 16 + 1 = 17.',
      'Halve it. Then 17 / 2 = 8.5.',
    );
    assert.deepEqual(stepsOf(readWithTab({ problem: QUESTION, contexts: DOCS, steps: [REPLY, 'Yes.'] })), [
      REPLY,
      'Yes.',
    ]);
  });

  it('is a step however short, and is graded as it would be without them', () => {
    const replies = [
      '1932',
      'In 1933.',
      'Answer: 1932',
      '<think>Let me look.</think>It opened in 1932.',
      `${REPLY}\nAnswer: 1931`,
      'I do not know.',
    ];
    for (const response of replies)
      for (const reference of ['1932', undefined]) {
        const [own, bare] = [
          replying(response, { reference }),
          traceOf({ problem: QUESTION, response, reference }),
        ];
        const graded = (trace: SourcedTrace) => [
          judgeOutcome(trace).outcome,
          judgeOutcome(trace).answer?.text,
        ];
        assert.deepEqual([sentenceSteps(own).length > 0, graded(own)], [true, graded(bare)], response);
      }
  });

  it('has no citation for its answer, and owes none where nothing is expected', () => {
    const cited = ['It opened in 1932 [2].', 'It is old [1]. It opened in 1932.[1][2]', '1932 [2]'];
    for (const response of cited)
      assert.equal(judgeOutcome(replying(response, { reference: '1932' })).outcome, 'correct');
    const { outcome, answer } = judgeOutcome(replying('It opened in 1932. It has 8 lanes.'));
    assert.deepEqual([outcome, answer], ['unknown', null]);
  });

  it('is found in structured output', () => {
    assert.deepEqual(stepsOf(replying(JSON.stringify({ answer: REPLY, citations: [1] }))), SENTENCES);
  });

  it('takes labels from spans that count code points', () => {
    const response = 'It is old 🌉🌉🌉. It is red. It is wide. It is long.';
    const unsupported = [
      { start: 15, end: 17 },
      { start: 44, end: 48 },
    ];
    const { labels } = traceOf({ problem: QUESTION, contexts: DOCS, response, unsupported });
    assert.deepEqual(labels, { steps: ['correct', 'incorrect', 'correct', 'incorrect'], firstError: 1 });
    const beyond = JSON.stringify({
      problem: QUESTION,
      response: REPLY,
      unsupported: [{ start: 90, end: 99 }],
    });
    assert.match(failuresIn(readText(beyond, 'a.jsonl'))[0].message, /not within the response/);
  });
});

describeWithShared('the files of real tools for answers from documents', () => {
  const read = async (...file: string[]) => tracesIn(await readFile(sharedPath(...file)));

  it("reads RAGChecker's", async () => {
    const traces = await read('samples/rag/ragchecker-inputs.json');
    assert.deepEqual(
      traces.map((trace) => [
        trace.id,
        trace.hasOwnId,
        textsOf(trace).length,
        trace.steps.length,
        trace.references.length,
        trace.notes,
      ]),
      [
        ['0', true, 4, 2, 1, []],
        ['1', true, 3, 2, 1, []],
      ],
    );
  });

  it("reads DeepEval's, and not its ideal passages", async () => {
    const traces = await read('samples/rag/deepeval-goldens.json');
    assert.deepEqual(
      [
        traces.length,
        traces.every((trace) => sentenceSteps(trace).length > 0),
        textsOf(traces[1]),
        judgeOutcome(traces[1]).outcome,
      ],
      [15, true, ['Basic arithmetic'], 'correct'],
    );
  });

  it("reads a retriever's span", async () => {
    assert.equal(textsOf((await read('samples/agents/openinference/otlp-rag.json'))[0]).length, 3);
  });
});
