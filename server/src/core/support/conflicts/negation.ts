import { brief } from '../../text/brief';
import { textAt } from '../../text/span';
import type { Sentence } from '../sentences';
import type { Source, Sources } from '../sources';
import { isContent, type Word } from '../words';
import type { Conflict } from './conflict';

/** These deny without a "not", or keep a "not" from denying. */
const CLOUDS =
  /\b(?:if|unless|whether|until|only|except|instead|rather|free|rarely|seldom|hardly|yet|ban(?:s|ned)?|un\w{4,}(?:ed|ble|ly|ar|wn))\b|\b(?:fail|den(?:y|ie)|refus|declin|avoid|prevent|stop|false|myth|claim)|\?/i;
const CLAUSE_END = /[;:—]|\b(?:but|while|whereas|although|though|however|and|because)\b/i;
const FEWEST_WORDS = 3;
const PREFIX = /^(?:un|i[nmlr]|dis|non)$/;
const SHORTEST_ROOT = 5;

/** The sentence and its passage's say the same, but for a "not" in one of them. */
export function flippedNegation(
  { text, words, claimed, sources: [source] }: Sentence,
  sources: Sources,
): Conflict[] {
  if (!source || source.field || claimed.length < FEWEST_WORDS) return [];
  const said = textAt(source.text, source.span);
  const covers = (some: Source): boolean =>
    claimed.every(({ stem }) => some.words.some((word) => word.stem === stem));
  const [own, theirs] = [denialIn(words), denialIn(source.words)];
  const denial = own ?? theirs;
  if (!denial || (own && theirs) || !covers(source) || CLOUDS.test(text) || CLOUDS.test(said)) return [];
  const [subject, denied] = [denial.subject, denial.denied].map((word) =>
    claimed.find(({ stem }) => stem === word?.stem),
  );
  if (!denied || (denial.subject && !subject)) return [];
  // "It does not take cash, but takes cards" denies nothing of cards.
  const reach = theirs && CLAUSE_END.exec(source.text.slice(theirs.negation.end, source.span.end));
  const reached = reach && source.words.filter(({ start }) => start < theirs.negation.end + reach.index);
  if (reached && !covers({ ...source, words: reached })) return [];
  // Another sentence may say just what this one does.
  const agrees = (other: Source): boolean => covers(other) && !denialIn(other.words) === !own;
  if (sources.holding(denied.stem).some(agrees)) return [];
  const span = { start: Math.min(own?.negation.start ?? Infinity, denied.start), end: denied.end };
  const message = `The passage says the opposite: "${brief(said, 200)}"`;
  return [{ kind: 'negation', span, source, message, replacement: null }];
}

/** The first negation, between the words that it joins. */
function denialIn(words: readonly Word[]): { negation: Word; subject?: Word; denied?: Word } | null {
  const at = words.findIndex(({ kind }) => kind === 'negation');
  const negation = words[at];
  return negation
    ? { negation, subject: words.slice(0, at).findLast(isContent), denied: words.slice(at).find(isContent) }
    : null;
}

/** "Experienced" where the matching sentence has "inexperienced", or the other way round, beside the same word. */
export function flippedPrefix({ text, words, claimed, unseen, sources: [source] }: Sentence): Conflict[] {
  if (!source || denialIn(words) || denialIn(source.words)) return [];
  const held = claimed.filter(({ stem }) => source.words.some((word) => word.stem === stem));
  if (2 * (held.length + 1) < claimed.length) return [];
  return unseen.flatMap((word): Conflict | [] => {
    const [own, at] = [textAt(text, word), words.indexOf(word)];
    const rival = source.words.find((other, index) => {
      const isBeside = [-1, 1].some((side) => words[at + side]?.stem === source.words[index + side]?.stem);
      return isBeside && areOpposite(own, textAt(source.text, other));
    });
    if (!rival) return [];
    const [span, replacement] = [{ start: word.start, end: word.end }, textAt(source.text, rival)];
    return {
      kind: 'negation',
      span,
      source,
      message: `The passage says ${replacement}, not ${own}.`,
      replacement,
    };
  });
}

function areOpposite(a: string, b: string): boolean {
  const [root = '', longer = ''] = [a, b]
    .map((word) => word.toLowerCase())
    .sort((x, y) => x.length - y.length);
  return root.length >= SHORTEST_ROOT && longer.endsWith(root) && PREFIX.test(longer.slice(0, -root.length));
}
