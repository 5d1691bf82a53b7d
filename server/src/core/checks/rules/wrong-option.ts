import type { FinalAnswer } from '../../maths/answers/final-answer';
import { letterNamed, stemOf, type Option } from '../../maths/answers/options';
import type { Finding } from '../../trace/finding';
import type { Check, Rule } from '../report/check';
import { fixOf } from '../report/fix';
import type { Subject } from '../subject/subject';
import { answerOf, optionsOf } from '../words/answer';
import { otherOptionArgued } from '../words/argued-option';

const rule: Rule = {
  id: 'wrong-option',
  title: 'Picks another option than it argued for',
  severity: 'error',
  summary: 'The option that is chosen is not the one that the steps argue for.',
  example: {
    problem: 'Which gas do leaves take in?\n(A) Helium\n(B) Carbon dioxide\n(C) Neon',
    steps: ['Leaves build sugar from carbon dioxide, so the correct option is (B).', 'Answer: (C)'],
  },
};

export const wrongOption: Check = {
  rule,
  run(subject) {
    const options = optionsOf(subject);
    const answer = options.length > 0 ? answerOf(subject) : null;
    const chosen = answer?.isStated
      ? options.find(({ letter }) => letter === letterNamed(answer.text))
      : undefined;
    if (!answer || !chosen) return { findings: [], signals: [] };
    const stem = stemOf(subject.problem?.text ?? '', options);
    const argued = otherOptionArgued(textsBefore(subject, answer), { stem, options, chosen }, subject.memo);
    return { findings: argued ? [findingOf(answer, chosen, argued)] : [], signals: [] };
  },
};

function textsBefore({ steps, answer: closing }: Subject, { place, span }: FinalAnswer): string[] {
  const last = (place === 'answer' ? closing : steps[place])?.text ?? '';
  const sentenceStart =
    Math.max(last.lastIndexOf('. ', span.start), last.lastIndexOf('\n', span.start - 2)) + 1;
  const earlier = steps.slice(0, place === 'answer' ? undefined : place).map(({ text }) => text);
  return [...earlier, last.slice(0, sentenceStart)];
}

function findingOf(answer: FinalAnswer, chosen: Option, argued: Option): Finding {
  const newText = answer.text
    .replace(new RegExp(`(?<![A-Za-z])${chosen.letter}(?![A-Za-z])`), argued.letter)
    .replace(chosen.text, () => argued.text);
  const edits = [{ place: answer.place, span: answer.span, newText }];
  return {
    rule: rule.id,
    severity: rule.severity,
    place: answer.place,
    span: answer.span,
    message: `The steps argue for option ${argued.letter}, but the answer is ${chosen.letter}.`,
    directive: `Choose ${argued.letter}, or say why it fails. Have the model quote an option's text beside its letter.`,
    fix: newText === answer.text ? null : fixOf(`Choose ${argued.letter}`, edits),
  };
}
