// What the words around a number say about where it came from.
import { isPlainNumber } from '../../maths/expression';
import { contains, overlaps, type Span } from '../../text/span';
import { shared, type Subject } from '../subject/subject';
import { answerOf } from '../words/answer';
import { isNoun, stemsIn } from '../words/mentions';
import type { Line } from './script';
import { isEveryday, isImplied } from './sources';

/** A number where it stands. */
export interface Spot {
  readonly line: Line;
  readonly span: Span;
}

/**
 * What a later number is to an equal result. `operand`: a calculation takes it in. `restated`: the text says the
 * result again. `unrelated`: it plainly means something else. `unclear`: it may be either.
 */
export type Use = 'operand' | 'restated' | 'unrelated' | 'unclear';

interface Surroundings {
  /** Within the number's sentence. */
  readonly before: string;
  readonly after: string;
  /** The stems that may name what it counts. */
  readonly nouns: readonly string[];
}

const REACH = 200;
const SENTENCE_END = /[.?!](?:\s|$)|\n\s*\n/;
const RAISED_OR_LOWERED = /(?:(?:\^|_|(?<=[\d)] ?)\*\*) ?[{(]?|\\sqrt\[)$/;
const NAMES_A_THING =
  /\b(?:since|until|in|year|no\.|room|route|bus|page|line|flight|gate|platform|chapter|section|table|figure|item|model|version) ?$/i;
const POINTS_BACK = /\b(?:the|these|those) $/i;
const CAPITALISED = /\b[A-Z][a-z]+/g;
const CONCLUDES = /\b(?:so|thus|therefore|hence|answer|result)\b|\\boxed/i;
const STATES_A_RULE =
  /^\W*(?:\d+\W+)?(?:(?:since|as|because|now|and|note that),? )?(?:an?|one|each|every) ([a-z]+)/i;
const NAMES_A_RATE = /\b(?:in|per|to|for|on) (?:an?|one|each|every) ([a-z]+)/i;
const COMPARES =
  /\b(?:than|exceeds?|enough|at (?:least|most)|\w+est|even|odd|prime|divisible|multiple|between|within|round\w*|nearest)\b/i;
const FILLERS = new Set(
  stemsIn(
    'left over remain remaining remainder total altogether all now already still again there them they she he his her its this these those ' +
      'get give gave make made leave add subtract multiply divide take plus minus sum dollar euro pound step next therefore thus hence answer final',
  ),
);

const problemWordsOf = shared(({ problem, memo }) => memo.read(wordsIn, problem?.text ?? ''));

function wordsIn(text: string): { names: ReadonlySet<string>; stems: ReadonlySet<string> } {
  const names = new Set(text.match(CAPITALISED)?.filter((word) => contentOf(word).length > 0));
  return { names, stems: new Set(stemsIn(text)) };
}

export function useOf(subject: Subject, value: number, source: Spot, mention: Spot): Use {
  const { line, span } = mention;
  const answer = answerOf(subject);
  const there = surroundingsOf(source, subject);
  const here = surroundingsOf(mention, subject);
  const isAnswer = line.place === answer?.place && overlaps(answer.span, span) && !isOperand(mention);
  // An answer that the trace does not mark is only its last number.
  if (isAnswer && (answer.isStated || line.place === 'answer' || CONCLUDES.test(here.before)))
    return 'restated';
  const sourceWords = subject.memo.derive(stemsAround, there);
  const problemWords = problemWordsOf(subject).stems;
  const countsTheSame = here.nouns.some(
    (noun) => sourceWords.has(noun) || (there.nouns.length === 0 && problemWords.has(noun)),
  );
  const sentence = `${here.before} ${here.after}`;
  if (RAISED_OR_LOWERED.test(here.before)) return 'unrelated';
  if (isImplied(value, sentence) && !countsTheSame && !isImplied(value, there.before + there.after))
    return 'unrelated';
  // "The 75 people" points back, whatever it calls them.
  const pointsBack = POINTS_BACK.test(here.before) && !isEveryday(value);
  if (
    (here.nouns.length > 0 && !countsTheSame && !pointsBack) ||
    (isPercentage(here) && !isPercentage(there))
  )
    return 'unclear';
  if (isOperand(mention)) return 'operand';
  if (here.nouns.length === 0 && NAMES_A_THING.test(here.before)) return 'unrelated';

  // "A spider has 8 legs" is a fact that the trace recalls, whatever it has just worked out.
  const subjects = [STATES_A_RULE, ...(isEveryday(value) ? [NAMES_A_RATE] : [])].flatMap((pattern) =>
    contentOf(pattern.exec(sentence)?.[1] ?? ''),
  );
  if (subjects.some((word) => !sourceWords.has(word))) return 'unclear';
  const [owners, mentioned] = [there, here].map((each) => namesIn(each, subject)) as [string[], string[]];
  if (owners.length > 0 && mentioned.length > 0 && !mentioned.some((name) => owners.includes(name)))
    return 'unclear';
  if (countsTheSame || pointsBack || CONCLUDES.test(here.before)) return 'restated';
  const words = contentOf(sentence);
  const isOnTopic =
    words.length === 0 || words.some((word) => sourceWords.has(word) || problemWords.has(word));
  return isOnTopic && !isEveryday(value) ? 'restated' : 'unclear';
}

/** Whether its sentence says something about the number's size, which another number may not bear out. */
export function isCompared(spot: Spot, subject: Subject): boolean {
  const { before, after } = surroundingsOf(spot, subject);
  return COMPARES.test(`${before} ${after}`);
}

function isOperand({ line: { sides }, span }: Spot): boolean {
  const isWorked = sides.some((side) => !isPlainNumber(side) && side.kind !== 'variable');
  return isWorked && sides.some((side) => contains(side.span, span));
}

/** The people and places of the problem that a sentence speaks of. */
function namesIn({ before, after }: Surroundings, subject: Subject): string[] {
  return (`${before} ${after}`.match(CAPITALISED) ?? []).filter((word) =>
    problemWordsOf(subject).names.has(word),
  );
}

function isPercentage({ after }: Surroundings): boolean {
  return /^ ?(?:\\?%|percent)/.test(after);
}

function surroundingsOf({ line, span }: Spot, { memo }: Subject): Surroundings {
  return memo.derive(surroundingsAt, line.text, span.start, span.end);
}

function stemsAround({ before, after }: Surroundings): ReadonlySet<string> {
  return new Set(stemsIn(`${before} ${after}`));
}

function surroundingsAt(text: string, start: number, end: number): Surroundings {
  const before =
    text
      .slice(Math.max(0, start - REACH), start)
      .split(SENTENCE_END)
      .at(-1) ?? '';
  const after = text.slice(end, end + REACH).split(SENTENCE_END, 1)[0] ?? '';
  const phrase = stemsIn(/^(?:[*$} ]|\\[ ,;)]|\\text\{)*((?:[a-z]+ ?){0,3})/i.exec(after)?.[1] ?? '');
  const length = phrase.findIndex((stem) => !isNoun(stem));
  return { before, after, nouns: phrase.slice(0, length < 0 ? undefined : length).filter(isContent) };
}

function contentOf(text: string): string[] {
  return stemsIn(text).filter(isContent);
}

function isContent(stem: string): boolean {
  return isNoun(stem) && !FILLERS.has(stem);
}
