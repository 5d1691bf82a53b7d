import { isCutOff } from '../chat/finish-reason';
import { gradeOf } from '../draft';
import type { JsonFormat } from '../format';
import { at, firstOf, flagOf, passageOf, passagesOf } from '../tree/value';

/** `generations` with parallel lists of verdicts. `solution` is the reference's, and `messages` repeats a generation. */
export const openR1: JsonFormat = {
  read: (record) => {
    const generations = passagesOf(at(record, 'generations'));
    const hasVerdicts = firstOf(record, 'correctness_math_verify', 'is_reasoning_complete', 'messages');
    if (generations.length === 0 || !hasVerdicts || !at(record, 'problem')) return null;
    return generations.map((text, index) => {
      const fields = VERDICTS.map((key) => at(record, key, index));
      const verdicts = fields.flatMap((field) => flagOf(field) ?? []);
      return {
        problem: passageOf(at(record, 'problem')),
        parts: [{ kind: 'reply', text }],
        references: passagesOf(firstOf(record, 'answer', 'solution')),
        cutOff:
          flagOf(at(record, 'is_reasoning_complete', index)) === false ||
          isCutOff(at(record, 'finish_reasons', index)),
        grade: gradeOf(verdicts.length === 0 ? undefined : verdicts.includes(true), ...fields),
      };
    });
  },
};

const VERDICTS = ['correctness_math_verify', 'correctness_llama'];
