import assert from 'node:assert/strict';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { Engine } from '../../server/src/adapters/library/index';
import { answerRecord, PASSAGES } from '../support/grounded';

describe('an answer from documents', () => {
  const engine = new Engine();
  after(() => engine.dispose());
  const checked = async (steps: string[], more?: object) => {
    const text = `${JSON.stringify(answerRecord(steps, more))}\n`;
    const { traces } = await engine.checkText(text, { name: 'run.jsonl', map: { context: 'contexts' } });
    return { ...traces[0]!, document: TextDocument.create('', '', 0, text) };
  };
  const messages = async (sentence: string, more?: object) =>
    (await checked([sentence], more)).findings.map(({ message }) => message);
  const SUPPORTED = [
    'The Harlow bridge opened in March 1932.',
    'Marian Okafor designed it.',
    'Tolls rose by 4.2% last year.',
  ];

  it('ticks what the passages say, and warns of what they do not', async () => {
    const invented =
      'A hurricane destroyed the northern pylon, killing Norwegian tourists from Bergen and Oslo.';
    const { steps, findings, firstError, score } = await checked([...SUPPORTED, invented]);
    assert.deepEqual(
      findings.map(({ rule, severity, step }) => [rule, severity, step]),
      [['unsupported-claim', 'warning', 3]],
    );
    assert.match(findings[0]!.message, /In no passage: "hurricane", "destroyed"/);
    assert.deepEqual([steps[0]?.label, firstError], ['correct', 3]);
    assert.ok(score! < (await checked(SUPPORTED)).score! / 2);
  });

  it('gives the source of a sentence, and its words that are in no passage', async () => {
    const { steps, document } = await checked(['Otters and beavers live in the river.']);
    const { source, unseen } = steps[0]!.support!;
    const sentence = 'The river below is home to otters, herons and trout.';
    assert.deepEqual(
      [source?.passage, source?.text, document.getText(source!.range)],
      [2, sentence, sentence],
    );
    assert.deepEqual(
      unseen.map(({ start, end }) => steps[0]!.text.slice(start, end)),
      ['beavers', 'live'],
    );
  });

  it('is neutral where it introduces or declines', async () => {
    const { steps, findings } = await checked([
      'Sure! Here is a short summary of the passages:',
      "The passages do not mention the bridge's colour, height or architectural style.",
      "I don't know.",
    ]);
    assert.deepEqual([steps.map(({ label }) => label), findings], [['neutral', 'neutral', 'neutral'], []]);
    const { suspects } = await checked([SUPPORTED[0]!, 'The passages do not mention hurricanes in Norway.']);
    assert.deepEqual(
      suspects.map(({ step }) => step),
      [0],
    );
  });

  it('takes a rounded or computed figure as supported, and still checks the computation', async () => {
    const given = 'Revenue was $120 million in 2022 and $150 million in 2023.';
    const { steps, findings } = await checked([
      given,
      'Revenue rose by $30 million, or 25%.',
      'About 1.2 million cars cross it every month.',
    ]);
    assert.deepEqual([findings, steps.flatMap(({ support }) => support!.unseen)], [[], []]);
    const wrong = await checked([given, 'Revenue rose by 150 - 120 = 40 million.']);
    assert.deepEqual(
      wrong.findings.map(({ rule }) => rule),
      ['false-equation'],
    );
  });

  const CONTRADICTIONS = {
    'Tolls rose by 2.4% last year.': 'The passage says 4.2%, not 2.4%.',
    'The bridge opened in 1923.': 'The passage says 1932, not 1923.',
    'It opened in April 1932.': 'The passage says March, not April.',
    'The bridge was designed by John Whitfield.': 'The passage says Marian Okafor, not John Whitfield.',
    'The bridge was repainted in 1968 at a cost of $40,000.': 'No passage gives 1968 or $40,000.',
    'Fishing is disallowed from the east bank.': 'The passage says allowed, not disallowed.',
    'The work took six years.': 'The passage says eight, not six.',
    'The bridge is open to lorries.': 'The passage says the opposite: "The bridge is not open to lorries."',
    "Fishing isn't allowed from the east bank.":
      'The passage says the opposite: "Fishing is allowed from the east bank."',
  };
  for (const [sentence, message] of Object.entries(CONTRADICTIONS))
    it(`pins down: ${sentence}`, async () => assert.deepEqual(await messages(sentence), [message]));

  it("offers the passage's figure as an unsafe fix", async () => {
    const { findings, document } = await checked(['Tolls rose by 2.4% last year.']);
    assert.equal(findings[0]?.fixSafety, 'unsafe');
    assert.equal(
      TextDocument.applyEdits(document, [...findings[0].fix!]),
      document.getText().replace('2.4%', '4.2%'),
    );
  });

  it('leaves alone what only looks like a contradiction', async () => {
    for (const sentence of [
      'Tolls rose by about 4% last year.',
      'It was designed by M. Okafor.',
      'Lorries cannot use the bridge.',
      'Revenue from tolls was $150 million in 2023.',
    ])
      assert.deepEqual(await messages(sentence), [], sentence);
  });

  describe('in the style of recent models', () => {
    const contexts = [
      'Brill reported revenue of $4.2 billion for the third quarter of 2024, up from $3.75 billion a year earlier. Margin fell to 18.5% from 19.1%.',
      'The dividend is 25 cents a share, payable on Dec. 15. The card charges $95. The plant opened on 19 March 1932. It has eight kilns and two mills.',
      'Gift cards are non-refundable. The warranty lasts 24 months. Shipping takes 2 days. The app does not export XML, but exports JSON. Members get 20% off the $150 jacket. Clay dries at 100°C. The plan allows 1,000 requests a day.',
    ];
    /** What the checks pin down, whatever the scorer thinks. */
    const pinned = async (steps: string[]) =>
      (await checked(steps, { contexts })).findings
        .map(({ message }) => message)
        .filter((message) => !message.includes('it scores'));

    it('takes another way to write a figure or a denial for the same', async () => {
      const sound = [
        '**Revenue:** $4.2B in Q3 2024 [1].',
        'Revenue grew by $450 million from Q3 2023.',
        'Margin fell by 60 basis points.',
        'The dividend is $0.25 a share, payable on December 15.',
        'That makes $1.00 a share per year.',
        '**Annual Fee:** $95',
        'The plant opened in the 1930s (Source 2, p. 14).',
        'Gift cards are not refundable.',
        'The warranty lasts two years.',
        'Shipping takes 48 hours.',
        'The app exports JSON.',
        'Members pay $120 for the jacket.',
        'Clay dries at 212°F.',
        'See [the report](https://example.com/2019/88), or call `report(year=1990)`.',
      ];
      assert.deepEqual(await pinned(sound), []);
    });

    it('pins down every contradiction, in a scale, a unit or a currency too', async () => {
      const wrong = {
        'Brill reported revenue of $4.2 million.': 'The passage says $4.2 billion, not $4.2 million.',
        'Brill reported revenue for the second quarter of 2024.':
          'The passage says third quarter, not second quarter.',
        'The card charges €95.': 'The passage says $95, not €95.',
        'The plant opened on 19 May 1932.': 'The passage says March, not May.',
        'It has six kilns and two mills.': 'The passage says eight, not six.',
        'The warranty lasts 24 weeks.': 'The passage says 24 months, not 24 weeks.',
        'The warranty lasts five years.': 'The passage says 24 months, not five years.',
        'The plan allows 100,000 requests a day.': 'The passage says 1,000, not 100,000.',
      };
      assert.deepEqual(await pinned(Object.keys(wrong)), Object.values(wrong));
    });

    it("takes an item's label for no claim", async () => {
      const { steps } = await checked(['- **Bottom line:** The card charges $95.'], { contexts });
      assert.deepEqual(steps[0]?.support?.unseen, []);
    });

    it('is neutral where it speaks to the reader', async () => {
      const { steps } = await checked(
        [
          'Great question!',
          '## Results for Q3 2024',
          'Here are the 3 key takeaways:',
          '| Metric | Trend |\n|---|---|',
          'Would you like a chart of these trends?',
        ],
        { contexts },
      );
      assert.deepEqual(new Set(steps.map(({ label }) => label)), new Set(['neutral']));
    });
  });

  it('holds a sentence against the fields of a JSON passage', async () => {
    const contexts = [
      JSON.stringify({
        name: 'Elm Inn',
        has_pool: false,
        WiFi: null,
        breakfast: true,
        parking: { street: false },
      }),
    ];
    const said = (sentence: string) => messages(sentence, { contexts });
    assert.deepEqual(await said('Elm Inn has a pool.'), [
      'The passage has "has_pool":false, but the sentence affirms it.',
    ]);
    assert.deepEqual(await said('Elm Inn has Wi-Fi.'), [
      'The passage has "WiFi":null, which says neither yes nor no.',
    ]);
    assert.deepEqual(await said('Elm Inn has no breakfast.'), [
      'The passage has "breakfast":true, but the sentence denies it.',
    ]);
    for (const sentence of [
      'Elm Inn has no pool, but it has breakfast.',
      'Elm Inn is on a street.',
      'There is no information on Wi-Fi.',
    ])
      assert.deepEqual(await said(sentence), [], sentence);
  });

  it('reports a citation of a passage that is not there', async () => {
    for (const cited of [
      'in 1932 [7].',
      'in 1932.[7]',
      'in March[1][7].',
      'in 1932 [1, 7].',
      '**in 1932** [7].',
      'in 1932【7】.',
      'in 1932 (Source 7).',
    ]) {
      const { findings } = await checked([`The bridge opened ${cited}`]);
      assert.deepEqual(
        findings.map(({ rule, severity, message }) => [rule, severity, message]),
        [['false-citation', 'error', 'There is no passage 7: the model was given 3 passages.']],
        cited,
      );
    }
  });

  it('takes nothing else in brackets for one', async () => {
    const rulesOn = async (sentence: string, more?: object) =>
      (await checked([sentence], more)).findings.filter(({ rule }) => rule === 'false-citation');
    for (const sentence of [
      'It opened [3].',
      'Use `tolls[7]`.',
      'Take x[7] first.',
      'It lies in the range [1, 7].',
      'See [7](page).',
      'It opened [1932].',
    ])
      assert.deepEqual(await rulesOn(sentence), [], sentence);
    assert.deepEqual(await rulesOn('It opened in 1932 [7].', { contexts: [`${PASSAGES[0]} [7]`] }), []);
  });

  it('says when a short reference is in no passage, and moves no score for it', async () => {
    const [missing, held, none] = await Promise.all(
      [{ reference: 'Ingrid Halvorsen' }, { reference: 'marian okafor' }, { reference: 'yes' }].map((more) =>
        checked(SUPPORTED, more),
      ),
    );
    assert.match(missing!.summary, /expected answer is in no passage/);
    assert.deepEqual(
      [missing, held, none].map((each) => each!.isReferenceUnretrieved),
      [true, undefined, undefined],
    );
    assert.equal(missing!.score, held!.score);
  });

  const FOREIGN = {
    German: 'Die Brücke wurde im März 1932 eröffnet und ist nicht für Lastwagen frei.',
    Spanish: 'El puente se abrió en marzo de 1932.',
    Chinese: '这座桥于1932年3月开通。',
  };
  for (const [language, text] of Object.entries(FOREIGN)) {
    it(`is unscored in ${language}, with the reason`, async () => {
      for (const { steps, score, findings } of [
        await checked([text]),
        await checked(SUPPORTED, { contexts: [text] }),
      ]) {
        assert.deepEqual([steps[0]?.label, score, findings], ['unscored', null, []]);
        assert.match(steps[0]?.note ?? '', /only in English/);
      }
    });
  }
});
