import type { Check } from './check';
import { earlyAnswer } from './rules/early-answer';
import { falseCongruence } from './rules/false-congruence';
import { falseEquation } from './rules/false-equation';
import { falseInequality } from './rules/false-inequality';
import { falseNumberFact } from './rules/false-number-fact';
import { givesIn } from './rules/gives-in';
import { loop } from './rules/loop';
import { optionSignals } from './rules/option-signals';
import { replyContradictsThinking } from './rules/reply-contradicts-thinking';
import { wrongConversion } from './rules/wrong-conversion';
import { wrongCount } from './rules/wrong-count';
import { wrongDate } from './rules/wrong-date';
import { wrongLetter } from './rules/wrong-letter';
import { wrongOption } from './rules/wrong-option';
import { wrongOrder } from './rules/wrong-order';
import { wrongPlace } from './rules/wrong-place';
import { wrongStack } from './rules/wrong-stack';
import { wrongSwap } from './rules/wrong-swap';
import { wrongTime } from './rules/wrong-time';

/** Where two checks report the same text, the earlier one wins. */
export const checks: readonly Check[] = [
  falseEquation,
  falseInequality,
  falseCongruence,
  falseNumberFact,
  wrongConversion,
  wrongCount,
  wrongLetter,
  wrongOrder,
  wrongDate,
  wrongTime,
  wrongSwap,
  wrongStack,
  wrongPlace,
  replyContradictsThinking,
  wrongOption,
  givesIn,
  loop,
  earlyAnswer,
  optionSignals,
];
