import { brief } from '../core/text/brief';
import type { Assessment } from '../core/verdict/assess';
import { TOO_LONG_TO_CHECK } from '../core/verdict/weighed-steps';
import { counted } from '../protocol/figures';
import { isBeyondScorer } from '../protocol/marks';
import { NOTES } from '../formats/draft';
import type { Verdict } from '../core/maths/answers/outcome';
import type { Fix } from '../core/trace/finding';
import { disputeText } from '../protocol/grades';
import type { Examination } from './examine';

const MAX_ANSWER_LENGTH = 40;
const UNRETRIEVED = 'the expected answer is in no passage, so retrieval may have failed';
const PASSED = 'the judge passed every step';

/** By a trace's note: what we could not see, so that the rest being sound says little. */
const UNSEEN = new Map<string, string>([
  [NOTES.encrypted, 'reasoning encrypted'],
  [NOTES.redacted, 'reasoning redacted'],
  [NOTES.summary, 'only a summary of the reasoning'],
  [NOTES.blocked, 'reply blocked'],
  [NOTES.withheld, 'reasoning not in the file'],
]);

/** One line on a trace: its reasoning, what limits that verdict, and its answer. */
export function summaryOf(
  { assessment, verdict, isReferenceUnretrieved, failures }: Omit<Examination, 'evidence' | 'scoring'>,
  notes: readonly string[],
  dismissed = 0,
): string {
  const unseen = [
    ...notes.flatMap((note) => UNSEEN.get(note) ?? []),
    ...(failures.checks === null ? [] : ['checks failed']),
    ...gapWords(assessment),
  ];
  const caveats = [
    ...scorerCaveat(assessment),
    ...(notes.includes(NOTES.noProblem) ? ['problem missing'] : []),
  ];
  const [errors, outcome] = [
    errorWords(assessment),
    (maskedErrorWords(assessment, verdict) ?? outcomeWords(verdict) ?? '') +
      (verdict.disputedGrade ? `, but ${disputeText(verdict.disputedGrade)}` : ''),
  ];
  const words = (): (string | null)[] => {
    if (errors) return [...errors, ...unseen, ...caveats, outcome];
    if (verdict.outcome === 'incorrect' && assessment.steps.length > 0)
      return [outcome, ...unseen, ...suspectWords(assessment, dismissed > 0), ...caveats];
    const quiet = dismissed > 0 ? ['no other error found'] : quietWords(assessment, unseen.length === 0);
    return [...unseen, ...quiet, ...caveats, outcome];
  };
  return [dismissed > 0 && `${dismissed} dismissed`, ...words(), isReferenceUnretrieved && UNRETRIEVED]
    .filter(Boolean)
    .join(' · ');
}

/** Such as "Use 84 and carry it through". */
export function fixTitleOf(fix: Fix): string {
  if (fix.carried.length === 0) return fix.title;
  return `${fix.title} and carry it ${fix.stopped === null ? 'through' : 'as far as is certain'}`;
}

/** What a fix does to the answer, given the verdicts before and after it. */
export function fixOutcomeOf(fix: Fix, before: Verdict, after: Verdict): string | null {
  if (after.answer === null) return fix.stopped;
  const changes = after.answer.text !== before.answer?.text;
  if (!changes && fix.stopped !== null) return fix.stopped;
  const effect = `The answer ${changes ? 'becomes' : 'stays'} ${briefAnswer(after.answer.text)}${comparison(after)}.`;
  return fix.stopped === null ? effect : `${effect} ${fix.stopped}`;
}

function errorWords({ findings, firstFault }: Assessment): string[] | null {
  const proof = findings.find(({ severity }) => severity === 'error');
  if (firstFault === null) {
    if (proof) return [proof.headline ?? 'error in the answer'];
    const doubt = findings.find(({ severity }) => severity === 'warning');
    return doubt ? [doubt.headline ?? 'likely error in the answer'] : null;
  }
  const first = `first error in ${placeName(firstFault)}`;
  if (proof?.place !== firstFault)
    return [
      `likely ${first}`,
      ...(proof ? [proof.headline ?? `proved error in ${placeName(proof.place)}`] : []),
    ];
  const earlier = findings.find(({ severity }) => severity !== 'info')?.place ?? firstFault;
  return earlier === firstFault ? [first] : [first, `${placeName(earlier)} is doubtful`];
}

/** What was asked for and not done. */
function gapWords({ steps, unjudged, skipped }: Assessment): string[] {
  const tooLong = steps.filter(({ note }) => note === TOO_LONG_TO_CHECK).length;
  return [
    ...(unjudged > 0 ? [`the judge failed on ${unjudged} of ${counted(steps.length, 'step')}`] : []),
    ...(skipped > 0 ? [`the judge stopped early, leaving ${counted(skipped, 'later step')} unjudged`] : []),
    ...(tooLong > 0 ? [`${counted(tooLong, 'step')} too long to check`] : []),
  ];
}

function suspectWords({ suspects, decidedBy }: Assessment, hasDismissals: boolean): string[] {
  return [
    `no ${hasDismissals ? 'other ' : ''}step proved wrong`,
    ...(decidedBy === 'judge' && !hasDismissals ? [PASSED] : []),
    ...(suspects.length > 0 ? [`look at ${suspects.map(({ step }) => step + 1).join(', ')}`] : []),
  ];
}

function quietWords({ steps, weakest, decidedBy }: Assessment, sawAll: boolean): string[] {
  if (steps.length === 0) return [sawAll ? 'no reasoning to check' : 'not checked'];
  if (weakest === null || isBeyondScorer({ steps }))
    return [sawAll ? 'the checks proved no error' : 'not checked in full'];
  const verdict = sawAll ? 'no error found' : 'nothing flagged in what could be checked';
  if (decidedBy === 'judge' && steps.every(({ label }) => label !== 'uncertain')) return [verdict, PASSED];
  return steps.length === 1 ? [verdict] : [verdict, `weakest: ${placeName(weakest)}`];
}

function maskedErrorWords(
  { findings, firstFault }: Assessment,
  { outcome, answer, reward }: Verdict,
): string | null {
  if (outcome !== 'correct' || firstFault === null || reward !== undefined) return null;
  const isProved = findings.some(({ severity, place }) => severity === 'error' && place !== 'answer');
  return `right answer${spaced(answer?.text)} behind a ${isProved ? 'wrong' : 'doubtful'} step`;
}

function scorerCaveat({ steps, score }: Assessment): string[] {
  // A proof gives the trace its score, whatever the scorer says.
  if (isBeyondScorer({ steps })) return [score === null ? 'not scored' : 'by the checks alone'];
  return steps.some((step) => step.score !== null && step.note !== null) ? ['scores are weak here'] : [];
}

/** Null where there is neither an answer nor anything known about one. */
function outcomeWords({ outcome, answer, reference, isGraded, reward }: Verdict): string | null {
  const given = answer && `answer ${briefAnswer(answer.text)}`;
  const expected = reference !== null && `expected ${briefAnswer(reference)}`;
  const phrase = (...parts: (string | false | null | undefined)[]): string | null =>
    parts.filter(Boolean).join(', ') || null;
  if (reward !== undefined)
    return phrase(given, rewardWords(reward, outcome), outcome !== 'correct' && expected);
  switch (outcome) {
    case 'correct':
      return phrase(given, isGraded ? 'graded right' : 'as expected');
    case 'incorrect':
      return phrase(given, isGraded && 'graded wrong', expected);
    case 'no-answer':
      return phrase('no answer', expected);
    case 'cut-off':
      return phrase('cut off before an answer', expected);
    case 'unknown':
      return phrase(given, reference !== null && `cannot be compared with ${briefAnswer(reference)}`);
  }
}

function rewardWords(reward: number, outcome: Verdict['outcome']): string {
  const result = outcome === 'correct' ? 'passed, ' : outcome === 'incorrect' ? 'failed, ' : '';
  return `${result}reward ${Number(reward.toFixed(2))}`;
}

function comparison({ outcome, reference }: Verdict): string {
  if (reference === null || outcome === 'unknown') return '';
  return outcome === 'correct' ? ', as expected' : `, but ${briefAnswer(reference)} is expected`;
}

function placeName(place: number | 'answer'): string {
  return place === 'answer' ? 'the answer' : `step ${place + 1}`;
}

function spaced(answer: string | undefined): string {
  return answer === undefined ? '' : ` ${briefAnswer(answer)}`;
}

function briefAnswer(answer: string): string {
  return brief(answer, MAX_ANSWER_LENGTH);
}
