import { isCutOff } from '../endings';
import { partsOf, type Draft } from '../draft';
import type { Value } from '../tree/value';

/** `generations` with parallel lists of verdicts. `solution` is the reference's, and `messages` repeats a generation. */
export function readOpenR1(record: Value): Draft[] | null {
  const hasVerdicts = record.firstOf('correctness_math_verify', 'is_reasoning_complete', 'messages').exists;
  const generations = hasVerdicts && record.has('problem') ? record.at('generations').passages : [];
  if (generations.length === 0) return null;
  return generations.map((text, index) => {
    const [verified, judged] = [
      record.at('correctness_math_verify', index),
      record.at('correctness_llama', index),
    ];
    const isComplete = record.at('is_reasoning_complete', index).flag;
    return {
      problem: record.at('problem').passage,
      parts: partsOf('reply', text),
      references: record.firstOf('answer', 'solution').passages,
      cutOff: isComplete === false || isCutOff(record.at('finish_reasons', index)),
      grade: {
        isCorrect: verified.flag || (judged.flag ?? verified.flag),
        spans: [verified.span, judged.span],
      },
    };
  });
}
