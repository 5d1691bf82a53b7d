import { sentencesOf } from '../../maths/answers/sentences';
import { textAt, type Span } from '../../text/span';
import type { Finding } from '../../trace/finding';
import { turnsOf } from '../../trace/turns';
import type { Check, Rule, Signal } from '../report/check';

const rule: Rule = {
  id: 'loop',
  title: 'Keeps repeating itself',
  severity: 'info',
  summary: 'The trace keeps repeating what it has already written.',
  example: {
    problem: 'Is the lamp on?',
    steps: Array.from(
      { length: 6 },
      () => 'The switch is up, so the lamp may be on, but I should look again.',
    ),
  },
};

/** Shorter sentences, such as "Let me check.", repeat in sound traces. With a number, they may be what is new in each case. */
const SHORTEST_SENTENCE = 25;
/** A loop is this many sentences in a row, each written at least twice before. */
const SHORTEST_LOOP = 4;
/** Less than this many characters is a list that is set out again, or an equation that is recalled. */
const SHORTEST_REPEAT = 250;

interface Sentence {
  readonly step: number;
  readonly span: Span;
  readonly timesBefore: number;
  readonly firstStep: number;
}

export const loop: Check = {
  rule,
  run({ events, steps, memo }) {
    const turnStarts = new Set(turnsOf({ events }).map(({ firstStep }) => firstStep));
    const seen = new Map<string, { times: number; step: number }>();
    const signals: Signal[] = [];
    let run: Sentence[] = [];
    let longest = run;
    steps.forEach(({ text }, step) => {
      // Saying a thing again to a user who has spoken since is no loop.
      if (turnStarts.has(step)) seen.clear();
      const sentences = memo.read(tellingSentences, text).map(({ key, span }): Sentence => {
        const entry = seen.get(key) ?? { times: 0, step };
        seen.set(key, entry);
        return { step, span, timesBefore: entry.times++, firstStep: entry.step };
      });
      for (const sentence of sentences) {
        if (sentence.timesBefore >= 2) run.push(sentence);
        else run = [];
        if (run.length > longest.length) longest = run;
      }
      const [first] = sentences;
      if (first && sentences.every(({ firstStep }) => firstStep < step)) {
        signals.push({
          name: 'repeats-step',
          step,
          span: null,
          detail: `It repeats step ${first.firstStep + 1} word for word.`,
        });
      }
    });
    const [start] = longest;
    const repeated = longest.reduce((sum, { span }) => sum + span.end - span.start, 0);
    const isLoop = longest.length >= SHORTEST_LOOP && repeated >= SHORTEST_REPEAT;
    return {
      findings: start && isLoop ? [findingOf(start, longest.length)] : [],
      signals,
    };
  },
};

function tellingSentences(text: string): { key: string; span: Span }[] {
  return sentencesOf(text)
    .map((span) => ({
      span,
      key: textAt(text, span)
        .toLowerCase()
        .replace(/^step \d+\W+/, ''),
    }))
    .filter(({ key }) => key.length >= SHORTEST_SENTENCE || /\d/.test(key));
}

function findingOf({ step, span, firstStep }: Sentence, length: number): Finding {
  return {
    rule: rule.id,
    severity: rule.severity,
    place: step,
    span,
    message: `The trace goes in circles from here: ${length} sentences in a row repeat what it has said since step ${firstStep + 1}.`,
    directive: 'Raise the temperature or the repetition penalty, or tell the model to stop after one check.',
    fix: null,
  };
}
