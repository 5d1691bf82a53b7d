import { hasCalculation } from './calculation';
import { withoutConfidence } from '../text/confidence';
import { isBlank, linesOf } from '../text/lines';
import { plainPassage, slicePassage, trimPassage, withLineFeeds, type Passage } from '../text/passage';
import { splitSteps } from './split-steps';

export interface Reply {
  /** What stands before the answer. */
  readonly body: Passage;
  readonly steps: readonly Passage[];
  readonly answer: Passage | null;
}

/** Parts a model's last visible text into its own reasoning, if it has any, and its closing answer. */
export function splitReply(source: Passage, afterReasoning: boolean): Reply {
  const reply = trimPassage(withLineFeeds(source));
  if (reply.text === '') return { body: reply, steps: [], answer: null };
  const start = closingAnswerStart(withoutConfidence(reply.text));
  const body = slicePassage(reply, { start: 0, end: start });
  const closing = trimPassage(slicePassage(reply, { start, end: reply.text.length }));
  const steps = splitSteps(body);
  const longest = afterReasoning ? LONGEST_STATEMENT : LONGEST_BARE_ANSWER;
  const said = steps.length > 1 ? '' : withoutConfidence(body.text).trim();
  const reasons = steps.length > 1 || said.length > longest || hasCalculation(said);
  if (!reasons && (afterReasoning || closing.text === '')) return { body, steps: [], answer: reply };
  return { body, steps, answer: closing.text ? closing : null };
}

/** In characters. Longer than these, one paragraph is taken to reason. */
const LONGEST_STATEMENT = 300;
const LONGEST_BARE_ANSWER = 30;
const ANSWER_LINE =
  /^ {0,3}(?:(?:#{1,6} )?[*_]{0,2}(?:final )?answer[*_]{0,2}(?: ?[:：]|\s*$)|#### *[-$]?\d[\d.,/]*\s*$|<answer>)/i;
/** A closing answer is a statement. Past this many lines or characters, the reasoning has gone on. */
const LONGEST_CLOSING = { lines: 6, characters: 400 };

function closingAnswerStart(text: string): number {
  // Blank lines at the end held a stated confidence, which is no step either.
  const end = text.trimEnd().length;
  const lastLineEnd = text.indexOf('\n', end);
  const stepsEnd = end === 0 || lastLineEnd < 0 ? text.length : lastLineEnd;
  if (!/answer|####/i.test(text.slice(Math.max(0, end - LONGEST_CLOSING.characters), end))) return stepsEnd;
  const lines = linesOf(text).filter((line) => !isBlank(line.text));
  const closing = lines
    .slice(-LONGEST_CLOSING.lines)
    .find((line) => !line.enclosed && ANSWER_LINE.test(line.text) && closes(text.slice(line.start, end)));
  return closing?.start ?? stepsEnd;
}

function closes(rest: string): boolean {
  if (rest.length > LONGEST_CLOSING.characters || hasCalculation(rest)) return false;
  return splitSteps(plainPassage(rest)).length <= 1;
}
