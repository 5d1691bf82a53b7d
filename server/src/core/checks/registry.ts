import type { Check } from './report/check';
import { callLoop } from './rules/call-loop';
import { callSignals } from './rules/call-signals';
import { changedQuantity } from './rules/changed-quantity';
import { congruenceDoesNotFollow } from './rules/congruence-does-not-follow';
import { doesNotFollow } from './rules/does-not-follow';
import { earlyAnswer } from './rules/early-answer';
import { failsProblem } from './rules/fails-problem';
import { falseCitation } from './rules/false-citation';
import { falseCongruence } from './rules/false-congruence';
import { falseEquation } from './rules/false-equation';
import { falseIdentity } from './rules/false-identity';
import { falseInequality } from './rules/false-inequality';
import { falseNumberFact } from './rules/false-number-fact';
import { falseSolution } from './rules/false-solution';
import { givesIn } from './rules/gives-in';
import { hitLimit } from './rules/hit-limit';
import { inequalityDoesNotFollow } from './rules/inequality-does-not-follow';
import { invalidArguments } from './rules/invalid-arguments';
import { loop } from './rules/loop';
import { missingCall } from './rules/missing-call';
import { noResult } from './rules/no-result';
import { optionSignals } from './rules/option-signals';
import { repeatedCall } from './rules/repeated-call';
import { replyContradictsThinking } from './rules/reply-contradicts-thinking';
import { staleValue } from './rules/stale-value';
import { storySignals } from './rules/story-signals';
import { strayAnswer } from './rules/stray-answer';
import { undeclaredTool } from './rules/undeclared-tool';
import { unexpectedCall } from './rules/unexpected-call';
import { unreadMaths } from './rules/unread-maths';
import { unsupportedClaim } from './rules/unsupported-claim';
import { wrongBase } from './rules/wrong-base';
import { wrongConversion } from './rules/wrong-conversion';
import { wrongCount } from './rules/wrong-count';
import { wrongDate } from './rules/wrong-date';
import { wrongDigits } from './rules/wrong-digits';
import { wrongLetter } from './rules/wrong-letter';
import { wrongOption } from './rules/wrong-option';
import { wrongOrder } from './rules/wrong-order';
import { wrongRange } from './rules/wrong-range';
import { wrongSubstitution } from './rules/wrong-substitution';
import { wrongTime } from './rules/wrong-time';

/** Where two checks report the same text, the earlier one wins. */
export const checks: readonly Check[] = [
  falseEquation,
  falseInequality,
  falseCongruence,
  wrongSubstitution,
  falseIdentity,
  falseSolution,
  doesNotFollow,
  inequalityDoesNotFollow,
  congruenceDoesNotFollow,
  failsProblem,
  falseNumberFact,
  wrongDigits,
  wrongBase,
  wrongRange,
  wrongConversion,
  wrongCount,
  wrongLetter,
  wrongOrder,
  wrongDate,
  wrongTime,
  replyContradictsThinking,
  wrongOption,
  strayAnswer,
  changedQuantity,
  staleValue,
  givesIn,
  loop,
  earlyAnswer,
  optionSignals,
  storySignals,
  unreadMaths,
  unexpectedCall,
  missingCall,
  undeclaredTool,
  invalidArguments,
  repeatedCall,
  callLoop,
  noResult,
  hitLimit,
  callSignals,
  unsupportedClaim,
  falseCitation,
];
