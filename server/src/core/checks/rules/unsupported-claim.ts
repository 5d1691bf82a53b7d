import type { Conflict } from '../../support/conflicts/conflict';
import type { Finding } from '../../trace/finding';
import type { Check, Rule } from '../report/check';
import { fixOf } from '../report/fix';
import { sentencesIn } from '../subject/grounding';

/** The built-in scorer raises it too, for a sentence that adds to the passages. */
export const UNSUPPORTED_CLAIM: Rule = {
  id: 'unsupported-claim',
  title: 'Says what its passages do not support',
  severity: 'warning',
  summary:
    'A sentence contradicts its passages in a figure, a name, a negation or a field, gives a figure that they lack, or probably adds to them.',
  example: {
    problem: 'How high was inflation?',
    passages: ['Inflation rose to 4.2% in March.'],
    steps: ['Inflation rose to 2.4% in March.'],
  },
};

export const KEEP_TO_PASSAGES =
  'Tell the model to state only what the passages say, and to say so when they do not answer.';
const MAY_MEAN_ANOTHER = 'The sentence may speak of something other than this passage does.';

export const unsupportedClaim: Check = {
  rule: UNSUPPORTED_CLAIM,
  run(subject) {
    const findings = [...(sentencesIn(subject) ?? [])].flatMap(([{ step }, conflicts]) =>
      conflicts.map((conflict) => findingOf(conflict, step)),
    );
    return { findings, signals: [] };
  },
};

function findingOf({ kind, span, message, replacement }: Conflict, place: number): Finding {
  const fix =
    replacement === null
      ? null
      : fixOf(`Use ${replacement}`, [{ place, span, newText: replacement }], MAY_MEAN_ANOTHER);
  const advice =
    kind === 'null-field'
      ? 'Tell the model that null means unknown, or leave such fields out.'
      : KEEP_TO_PASSAGES;
  const { id: rule, severity } = UNSUPPORTED_CLAIM;
  return { rule, severity, place, span, message, directive: fix ? `${fix.title}.` : advice, fix };
}
