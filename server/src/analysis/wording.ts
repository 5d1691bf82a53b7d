import type { Assessment } from '../core/verdict/assess';
import { NOTES } from '../formats/draft';
import type { Verdict } from '../core/maths/answers/outcome';
import type { Fix } from '../core/trace/finding';
import type { Examination } from './examine';

const MAX_ANSWER_LENGTH = 40;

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
  { assessment, verdict, failures }: Examination,
  notes: readonly string[],
  dismissed = 0,
): string {
  const unseen = [
    ...notes.flatMap((note) => UNSEEN.get(note) ?? []),
    ...(failures.checks === null ? [] : ['checks failed']),
  ];
  const errors = errorWords(assessment);
  const quiet = dismissed > 0 ? ['no other error found'] : quietWords(assessment, unseen.length === 0);
  return [
    ...(dismissed > 0 ? [`${dismissed} dismissed`] : []),
    ...(errors ? [...errors, ...unseen] : [...unseen, ...quiet]),
    ...scorerCaveat(assessment),
    ...(notes.includes(NOTES.noProblem) ? ['problem missing'] : []),
    maskedErrorWords(assessment, verdict) ?? outcomeWords(verdict),
  ].join(' · ');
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
  const effect = `The answer ${changes ? 'becomes' : 'stays'} ${brief(after.answer.text)}${comparison(after)}.`;
  return fix.stopped === null ? effect : `${effect} ${fix.stopped}`;
}

function errorWords({ findings, firstIncorrect }: Assessment): string[] | null {
  const proof = findings.find(({ severity }) => severity === 'error');
  if (firstIncorrect === null) {
    if (proof) return ['error in the answer'];
    return findings.some(({ severity }) => severity === 'warning') ? ['likely error in the answer'] : null;
  }
  const first = `first error in ${placeName(firstIncorrect)}`;
  if (proof?.place === firstIncorrect) return [first];
  return [`likely ${first}`, ...(proof ? [`proved error in ${placeName(proof.place)}`] : [])];
}

function quietWords({ steps, weakest, score }: Assessment, sawAll: boolean): string[] {
  if (steps.length === 0) return [sawAll ? 'no reasoning to check' : 'not checked'];
  if (score === null) return [sawAll ? 'the checks proved no error' : 'not checked in full'];
  const verdict = sawAll ? 'no error found' : 'nothing flagged in what could be checked';
  return weakest === null || steps.length === 1 ? [verdict] : [verdict, `weakest: ${placeName(weakest)}`];
}

function maskedErrorWords(
  { findings, firstIncorrect }: Assessment,
  { outcome, answer }: Verdict,
): string | null {
  if (outcome !== 'correct' || firstIncorrect === null) return null;
  const isProved = findings.some(({ severity, place }) => severity === 'error' && place !== 'answer');
  return `right answer${spaced(answer?.text)} behind a ${isProved ? 'wrong' : 'doubtful'} step`;
}

function scorerCaveat({ steps, score }: Assessment): string[] {
  if (steps.length > 0 && score === null) return ['not scored'];
  return steps.some((step) => step.score !== null && step.note !== null) ? ['scores are weak here'] : [];
}

function outcomeWords({ outcome, answer, reference, isGraded }: Verdict): string {
  const given = `answer${spaced(answer?.text)}`;
  const expected = reference === null ? '' : `, expected ${brief(reference)}`;
  switch (outcome) {
    case 'correct':
      return `${given}, ${isGraded ? 'graded right' : 'as expected'}`;
    case 'incorrect':
      return `${given}${isGraded ? ', graded wrong' : ''}${expected}`;
    case 'no-answer':
      return `no answer${expected}`;
    case 'cut-off':
      return `cut off before an answer${expected}`;
    case 'unknown':
      return reference === null ? given : `${given}, cannot be compared with ${brief(reference)}`;
  }
}

function comparison({ outcome, reference }: Verdict): string {
  if (reference === null || outcome === 'unknown') return '';
  return outcome === 'correct' ? ', as expected' : `, but ${brief(reference)} is expected`;
}

function placeName(place: number | 'answer'): string {
  return place === 'answer' ? 'the answer' : `step ${place + 1}`;
}

function spaced(answer: string | undefined): string {
  return answer === undefined ? '' : ` ${brief(answer)}`;
}

function brief(answer: string): string {
  const characters = Array.from(answer.slice(0, 4 * MAX_ANSWER_LENGTH).replace(/\s+/g, ' '));
  const fits = characters.length <= MAX_ANSWER_LENGTH;
  return fits ? characters.join('') : `${characters.slice(0, MAX_ANSWER_LENGTH - 1).join('')}…`;
}
