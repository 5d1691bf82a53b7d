import type Fraction from 'fraction.js';
import { sameValue } from '../maths/compute/value';
import { textAt, type Span } from '../text/span';
import { isDeniedNext } from './subject/stance';
import { shared, type Subject } from './subject/subject';

/** Words with which a trace doubts or takes back what it has just written. */
const doubts =
  /\b(?:wait|actually|hold on|hmm+|recheck\w*|re-?check|double-check|recalculat\w+|recomput\w+|re-?evaluat\w+|let me (?:check|verify|redo))\b/i;
const retracts =
  /\b(?:oops|my (?:mistake|error|bad)|scratch that|correction|miscalculat\w+|miscount\w*|messed up|(?:made|was|is|there's|found|see) (?:a|an|the|my) (?:\w+ )?(?:mistake|error|slip)|(?:that|this|which)(?:['’]s| is| was) (?:wrong|incorrect|not (?:right|correct))|can['’]t be right|doesn['’]t (?:seem|look) right)\b/i;
const onlyWonders = /\b(?:if|whether|not|n['’]t|no)\b[^.?!]{0,25}$/i;

/** How many steps later a retraction still plainly refers to the slip. */
const NEARBY_STEPS = 2;
const LONGEST_WORKING = 400;

export interface Slip {
  readonly step: number;
  readonly span: Span;
  /** The number that belongs there, where the slip is in one number. */
  readonly right: Fraction | null;
}

type SecondThoughts = 'retracts' | 'doubts' | null;

const secondThoughtsOf = shared(({ steps, memo }) =>
  steps.map(({ text }) => memo.read(secondThoughtsIn, text)),
);

/** The step that takes a slip back, which may be its own; or null if the trace lets it stand. */
export function findCorrection(subject: Subject, slip: Slip): number | null {
  const { steps, maths } = subject;
  if (isDeniedNext(subject, slip.step, slip.span)) return slip.step + 1;
  const calculation = workingOf(textAt(steps[slip.step]?.text ?? '', slip.span));
  const { right } = slip;
  const later = secondThoughtsOf(subject);
  let doubtedAt = -Infinity;
  for (let step = slip.step; step < steps.length; step++) {
    const from = step === slip.step ? slip.span.end : 0;
    const text = steps[step]?.text.slice(from) ?? '';
    const thoughts = step === slip.step ? secondThoughtsIn(text) : later[step];
    if (thoughts === 'retracts' && step - slip.step <= NEARBY_STEPS) return step;
    if (thoughts) doubtedAt = step;
    const found = maths[step]?.numbers.filter(
      ({ span, value }) => span.start >= from && right !== null && sameValue(right, value),
    );
    if (!right || !found?.length) continue;
    // Small numbers turn up by chance, so far from the slip they need the same calculation beside them.
    const isTelling = step - slip.step <= NEARBY_STEPS || right.gt(20) || right.d !== 1n;
    const isRedone = found.some(({ span }) => isResultOf(calculation, text, span.start - from));
    if (isRedone || (isTelling && step - doubtedAt <= NEARBY_STEPS)) return step;
  }
  return null;
}

function secondThoughtsIn(text: string): SecondThoughts {
  const at = text.search(retracts);
  if (at >= 0 && !onlyWonders.test(text.slice(Math.max(0, at - 40), at))) return 'retracts';
  return doubts.test(text) ? 'doubts' : null;
}

/** Whether the number at a position stands in the last side of a chain that holds the calculation. */
function isResultOf(calculation: string | null, text: string, position: number): boolean {
  const goesOn = /^(?:[^.,;=\n]|[.,]\d){0,80}=/.test(text.slice(position, position + 200));
  const before = text.slice(Math.max(0, position - LONGEST_WORKING), position);
  return calculation !== null && !goesOn && compact(before).includes(calculation);
}

/** The left side of a claim, spelled so that it can be found again. */
function workingOf(claim: string): string | null {
  const working = compact(claim.split(/=|≈|\\approx| is /)[0] ?? '');
  return working.length >= 3 ? working : null;
}

function compact(text: string): string {
  return text.replace(/\\times|\\cdot|[×·]/g, '*').replace(/[\s$\\,]/g, '');
}
