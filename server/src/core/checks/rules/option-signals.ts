import { letterNamed, stemOf, type Option } from '../../maths/answers/options';
import type { Check, Signal } from '../report/check';
import { answerOf, optionsOf } from '../words/answer';
import { optionVerdicts, type OptionVerdict } from '../words/option-verdicts';

const NO_OPTION_FITS = /\bnone of\b|\bclosest\b|\bnot (?:one of|among)\b/i;
const CLOSING_STEPS = 3;
const STEM_LENGTH = 6;

/** How a multiple-choice trace comes to its option. A wrong choice is usually made where it is first argued for. */
export const optionSignals: Check = {
  rule: null,
  run(subject) {
    const problem = subject.problem?.text ?? '';
    const options = optionsOf(subject);
    const texts = subject.steps.map(({ text }) => text);
    if (options.length === 0 || texts.length === 0) return { findings: [], signals: [] };
    const letter = letterNamed(answerOf(subject)?.text ?? '');
    const chosen = options.find((option) => option.letter === letter);
    const last = texts.length - 1;
    const signals: Signal[] = [];
    if (texts.slice(-CLOSING_STEPS).some((text) => NO_OPTION_FITS.test(text))) {
      signals.push({
        name: 'no-option-fits',
        step: last,
        span: null,
        detail: 'The result fits none of the options.',
      });
    }
    if (!chosen) {
      signals.push({
        name: 'no-single-option',
        step: last,
        span: null,
        detail: 'The trace settles on no single option.',
      });
      return { findings: [], signals };
    }
    const verdicts = optionVerdicts(texts, options, subject.memo);
    const mentions = stepsAbout(
      chosen,
      ownWords(chosen, options, problem),
      (subject.answer ? texts : texts.slice(0, -1)).map((text) => subject.memo.read(stemsOf, text)),
      verdicts,
    );
    return {
      findings: [],
      signals: [...signals, ...mentionSignals(chosen, mentions, last), ...conflicts(chosen, verdicts)],
    };
  },
};

function mentionSignals({ letter }: Option, mentions: readonly number[], last: number): Signal[] {
  if (mentions.length === 0) {
    return [
      {
        name: 'option-unargued',
        step: last,
        span: null,
        detail: `No step speaks of option ${letter} before it is chosen.`,
      },
    ];
  }
  return mentions.map((step, order) =>
    order === 0
      ? { name: 'option-introduced', step, span: null, detail: `The case for option ${letter} starts here.` }
      : { name: 'option-repeated', step, span: null, detail: `It returns to option ${letter}.` },
  );
}

function conflicts(chosen: Option, verdicts: readonly OptionVerdict[]): Signal[] {
  return verdicts
    .filter(({ letter, stance }) =>
      letter === chosen.letter ? stance === 'rejected' : stance === 'chosen' || stance === 'upheld',
    )
    .map(({ letter, stance, step, span }) => {
      const detail = `It speaks ${stance === 'rejected' ? 'against' : 'for'} option ${letter}, yet the answer is ${chosen.letter}.`;
      return { name: 'option-conflict', step, span, detail };
    });
}

function stepsAbout(
  option: Option,
  words: readonly string[],
  stemsOfSteps: readonly ReadonlySet<string>[],
  verdicts: readonly OptionVerdict[],
): number[] {
  const byLetter = new Set(verdicts.filter(({ letter }) => letter === option.letter).map(({ step }) => step));
  return stemsOfSteps.flatMap((stems, step) => {
    const shared = words.filter((word) => stems.has(word)).length;
    return byLetter.has(step) || (shared > 0 && shared >= words.length / 2) ? [step] : [];
  });
}

/** The words that set an option apart from the question and the other options. */
function ownWords(option: Option, options: readonly Option[], problem: string): string[] {
  const others = options.filter((other) => other !== option).map(({ text }) => text);
  const common = stemsOf([stemOf(problem, options), ...others].join(' '));
  return [...stemsOf(option.text)].filter((stem) => !common.has(stem));
}

function stemsOf(text: string): Set<string> {
  return new Set(
    text
      .toLowerCase()
      .match(/[a-z]{4,}|\d+(?:\.\d+)?/g)
      ?.map((word) => word.slice(0, STEM_LENGTH)),
  );
}
