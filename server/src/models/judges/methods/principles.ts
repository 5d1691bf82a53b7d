import { isFields } from '../../../protocol/vocabulary';
import type { Rubric } from '../../../protocol/critique';
import { allStepsTogether, type Method } from './method';
import { traceMaterial } from '../prompts/material';
import { arrayOf, objectOf, TEXT, WHOLE_NUMBER } from '../prompts/schema';
import { verdictQuestion } from './verdict-question';
import { fieldsIn, listOf, textOf } from '../replies/json';
import { splitThinking } from '../replies/thinking';

const MOST_PRINCIPLES = 5;

const APPROACH = `Begin the JSON object with "principles": up to ${MOST_PRINCIPLES} things that good reasoning on this particular problem must do, each with its "text" and a "weight" out of 100.
Then critique every step against them, naming the principle that a faulty step breaks.
End the object with "score": the whole reasoning against the weighted principles, from 1 (worst) to 10.`;

const [WORST, BEST] = [1, 10];

/** After DeepSeek-GRM: one reply holds the principles, the critique and the score. */
export const principles: Method = {
  groups: allStepsTogether,
  question(inquiry) {
    const question = verdictQuestion(inquiry, {
      material: traceMaterial(inquiry.reasoning, inquiry),
      approach: APPROACH,
      before: { principles: arrayOf(objectOf({ text: TEXT, weight: WHOLE_NUMBER }), MOST_PRINCIPLES, 1) },
      after: { score: WHOLE_NUMBER },
    });
    return {
      ...question,
      read(reply) {
        const parsed = question.read(reply);
        return parsed && { ...parsed, rubric: rubricIn(splitThinking(reply).answer) };
      },
    };
  },
};

function rubricIn(answer: string): Rubric | undefined {
  const fields = fieldsIn(answer);
  const given = listOf(fields['principles']).flatMap((entry) => {
    const text = textOf(isFields(entry) ? (entry['text'] ?? entry['principle']) : entry);
    const weight = numberOf(isFields(entry) ? entry['weight'] : null);
    return text === null ? [] : { text, weight: weight > 0 && Number.isFinite(weight) ? weight : 1 };
  });
  if (given.length === 0) return undefined;
  const total = given.reduce((sum, { weight }) => sum + weight, 0);
  const score = numberOf(fields['score']);
  return {
    principles: given.map(({ text, weight }) => ({ text, weight: weight / total })),
    score: score >= WORST && score <= BEST ? score : null,
  };
}

/** Models also write "40%" and "7/10". */
function numberOf(value: unknown): number {
  return typeof value === 'number' ? value : parseFloat(textOf(value) ?? '');
}
