import { NUMBER_WORDS } from '../number-words';
import { wordSet } from './notation';
import { is, type Token } from './token';

/**
 * How surely an expression is all of what was written. At a `clear` edge nothing could belong to it;
 * at a `prose` edge a word stands beside it that may be a label; at a `cut` edge we read only a fragment.
 */
export type Edge = 'clear' | 'prose' | 'cut';

/** Words that introduce a claim and cannot be part of it. */
export const leadIns =
  wordSet(`so then thus hence therefore since because as that but now well yes is are was be get gets have
  has gives give gave us yields becomes becoming means implies know see find obtain equation also indeed where while
  when if check verify compute calculate next first second finally here again actually leaving leaves giving making makes equals needs costs totals earns takes`);

/** Words that do arithmetic on what follows them. */
const operatesOnNext =
  wordSet(`twice half double triple thrice times plus minus negative root sqrt squared cubed square cube
  over divided multiplied third quarter percent reciprocal log sine cosine tangent floor ceiling factorial power base
  remainder digit digits mod than less more between nth sigma phi absolute choose`);

/** They tie a number to an earlier one, as in "3 of the 4 + 1". */
const connectives = wordSet('of in at for per with from each by on to and the into out');

/** Words after a result that change what it says. */
const operatesOnPrevious = wordSet(
  'plus minus divided multiplied squared cubed root base out nth thirds quarters halves fifths',
);

const LONGEST_NAME = 8;

export function leftEdge(tokens: readonly Token[], from: number): Edge {
  const first = tokens[from];
  const before = tokens[from - 1];
  if (!first || is(first, 'operator', '+', '±')) return is(before, 'relation') ? 'clear' : 'cut';
  switch (before?.kind) {
    case undefined:
    case 'break':
    case 'verb':
    case 'relation':
      return 'clear';
    case 'comma':
      return splitsNumber(tokens, from - 1) ? 'cut' : 'clear';
    case 'open':
      return before.text === '(' && before.spaced && !before.region && !is(tokens[from - 2], 'operator')
        ? 'clear'
        : 'cut';
    case 'word':
      return edgeAfterWord(tokens, from, first, before);
    default:
      return 'cut';
  }
}

function edgeAfterWord(tokens: readonly Token[], from: number, first: Token, word: Token): Edge {
  const opensRegion = first.region !== word.region;
  if (!first.spaced && !opensRegion) return 'cut';
  if (leadIns.has(word.text)) return 'clear';
  const recent = tokens.slice(Math.max(0, from - 4), from);
  const clause = recent.slice(
    recent.findLastIndex((token) => ['break', 'comma', 'relation', 'verb'].includes(token.kind)) + 1,
  );
  const isConnective = connectives.has(word.text) || word.text === 'or';
  if (
    clause.slice(isConnective ? -3 : -1).some((token) => is(token, 'word') && operatesOnNext.has(token.text))
  )
    return 'cut';
  if (opensRegion) return 'clear';
  if (word.region > 0 && is(first, 'command')) return 'cut';
  if (is(first, 'operator', '-') && tokens[from + 1]?.spaced) return 'cut';
  if (word.text === 'and' || word.text === 'or') {
    return clause.length === 1 ||
      tokens.slice(Math.max(0, from - 6), from).some((token) => is(token, 'relation'))
      ? 'clear'
      : clause.every((token) => is(token, 'word'))
        ? 'prose'
        : 'cut';
  }
  // In "Removing 9 leaves 84 - 9" a verb parts the numbers; in "3 boxes of 4 + 1" nothing does.
  const endsPhrase =
    !isConnective &&
    !is(clause.at(-2), 'operator') &&
    !clause.some(
      (token) =>
        is(token, 'word') &&
        connectives.has(token.text) &&
        clause.indexOf(token) > clause.findLastIndex((other) => !is(other, 'word')),
    );
  return clause.every((token) => is(token, 'word')) || endsPhrase ? 'prose' : 'cut';
}

export function rightEdge(tokens: readonly Token[], to: number): Edge {
  const [last, after, next] = [tokens[to - 1], tokens[to], tokens[to + 1]];
  switch (after?.kind) {
    case undefined:
    case 'relation':
    case 'verb':
      return 'clear';
    case 'break':
      return (after.text === '\n' || after.text === ' ') && runsOn(tokens, to + 1) ? 'cut' : 'clear';
    case 'comma':
      return splitsNumber(tokens, to) ? 'cut' : 'clear';
    case 'close':
      return after.text === ')' && !is(next, 'operator') && !is(next, 'relation') ? 'clear' : 'cut';
    case 'open':
      return after.text === '(' && after.spaced && (is(next, 'word') || after.region !== last?.region)
        ? 'clear'
        : 'cut';
    case 'unknown':
      return after.text === '…' && !after.spaced && last?.text.includes('.') && !is(next, 'operator')
        ? 'clear'
        : 'cut';
    case 'word':
      return edgeBeforeWord(tokens, to);
    default:
      return 'cut';
  }
}

function edgeBeforeWord(tokens: readonly Token[], to: number): Edge {
  const upcoming = tokens.slice(to, to + 4);
  const [word, next, third] = upcoming;
  const than = upcoming.findIndex((token, at) => at < 2 && is(token, 'word', 'than'));
  // "5 more than Ann" is an amount, and "5 more than twice 3" a calculation.
  if (than >= 0) return comparesWithName(tokens, to + than + 1) ? 'prose' : 'cut';
  if (operatesOnPrevious.has(word?.text ?? '')) return 'cut';
  // "2 hours and 30 minutes", "3 and a half".
  const endsInUnit = is(tokens[to - 1], 'word');
  const hasSecondPart =
    is(third, 'word', 'half', 'quarter', 'third') ||
    (is(next, 'number') && (endsInUnit ? is(third, 'word') : is(third, 'operator', '/')));
  if (word?.text === 'and' && hasSecondPart) return 'cut';
  const pastWords = upcoming.find((token) => !is(token, 'word'));
  return is(pastWords, 'operator', '+', '*', '÷', '/') ? 'cut' : 'prose';
}

function comparesWithName(tokens: readonly Token[], from: number): boolean {
  const rest = tokens.slice(from, from + LONGEST_NAME);
  const end = rest.findIndex((token) => !is(token, 'word'));
  const name = end < 0 ? rest : rest.slice(0, end);
  return (
    name.length > 0 &&
    (end < 0 || is(rest[end], 'break') || is(rest[end], 'comma')) &&
    !name.some(({ text }) => operatesOnNext.has(text) || NUMBER_WORDS.has(text))
  );
}

/** The comma of `3,5` or `169, 344` may stand inside one number. */
function splitsNumber(tokens: readonly Token[], comma: number): boolean {
  const [before, after, next] = [tokens[comma - 1], tokens[comma + 1], tokens[comma + 2]];
  if (before?.kind !== 'number' || after?.kind !== 'number') return false;
  const looksGrouped = /^\d{1,3}$/.test(before.text) && /^\d{3}(?:\.|$)/.test(after.text);
  return (
    !after.spaced ||
    (looksGrouped &&
      before.text !== after.text &&
      (after.text.startsWith('0') || !is(next, 'operator') || !is(tokens[comma - 2], 'relation')))
  );
}

/** Whether the line that starts here goes on with the sum of the line before. */
function runsOn(tokens: readonly Token[], from: number): boolean {
  const lead = tokens.slice(from, from + 3).find((token) => !is(token, 'break', ' ', '\n'));
  if (is(lead, 'operator', '+', '*', '÷')) return true;
  if (!is(lead, 'operator', '-') || !lead?.region) return false;
  const ending = tokens
    .slice(from + 1, from + 80)
    .find((token) => is(token, 'relation') || is(token, 'break', '\n'));
  return !is(ending, 'relation');
}
