import { judgeOutcome, type Verdict } from '../maths/answers/outcome';
import type { TextEdit } from '../text/span';
import { editedReasoning, editsOf, placeOrder } from '../trace/edits';
import type { Doubt, Fix } from '../trace/finding';
import type { Trace } from '../trace/trace';
import { oldGradeRemoval, withGradedAnswer } from './old-grade';

export interface WeighedFix {
  /** The outcome that the fix leads to. */
  readonly after: Verdict;
  /** A fix with none is safe. */
  readonly doubts: readonly Doubt[];
  /** Edits to the record, to make with the fix. */
  readonly gradeRemoval: readonly TextEdit[];
}

/** The checks never see the reference or the grade. Here those can make a fix unsafe, but never safe. */
export function weighFix(trace: Trace, fix: Fix, before: Verdict): WeighedFix {
  // Weighing reads the whole trace, and a trace may have a slip in every step. All but the first few are in doubt.
  if (fix.doubts.length > 0 && endsBeforeAnswer(fix, before))
    return { after: before, doubts: fix.doubts, gradeRemoval: [] };
  const fixed = editedReasoning(trace, editsOf(fix));
  const after = judgeOutcome(withGradedAnswer(fixed, trace));
  const spoilsAnswer = before.outcome === 'correct' && after.outcome !== 'correct';
  const { place, span } = before.answer ?? fix.edits[0] ?? {};
  const message = 'The answer is right as it stands, and the fix would change it.';
  return {
    after,
    doubts:
      spoilsAnswer && place !== undefined && span ? [{ place, span, message }, ...fix.doubts] : fix.doubts,
    gradeRemoval: oldGradeRemoval(trace, fixed),
  };
}

/** The last answer counts, so a change to an earlier step leaves it standing. */
function endsBeforeAnswer(fix: Fix, { answer }: Verdict): boolean {
  return answer !== null && editsOf(fix).every(({ place }) => placeOrder(place) < placeOrder(answer.place));
}
