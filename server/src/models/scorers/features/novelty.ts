import { memoised } from '../../../core/text/reuse';
import { columnsOf, count, ratio, type Clue, type FeatureSet, type TokenisedTrace } from './feature-set';
import { isMaths, type Token } from './tokens';

/** Shorter words are mostly grammar. */
const MIN_CONTENT_WORD = 4;
/** A hover remarks on what is new in a step from this many unseen pairs of tokens on. */
const MUCH_NEW = 15;
const NEW_AND_UNVERIFIED = ['newMaths', 'newWords', 'newPairs'].flatMap((family) => [
  `${family}.fresh`,
  `${family}.unverified`,
]);

/** The pieces of a text that can be recognised when they come again. */
type Pieces = (tokens: readonly Token[]) => Set<string>;

const phrasesIn: Pieces = memoised(mathsPhrases);
const wordsIn: Pieces = memoised(contentWords);
const pairsIn: Pieces = memoised(tokenPairs);

/** How much of a step is new, and how much of that later steps take up. Errors come in with what is new. */
export function noveltyFeatures(trace: TokenisedTrace): FeatureSet {
  const pairs = noveltyOf(trace, pairsIn);
  const columns = new Map([
    ...columnsOf('newMaths', noveltyOf(trace, phrasesIn)),
    ...columnsOf('newWords', noveltyOf(trace, wordsIn)),
    ...columnsOf('newPairs', pairs),
  ]);
  const clues = pairs.flatMap(({ unverified = 0 }, step): Clue[] =>
    unverified < MUCH_NEW
      ? []
      : [
          {
            step,
            columns: NEW_AND_UNVERIFIED,
            sentence: 'It brings in much that is new and that no check could confirm.',
          },
        ],
  );
  return { columns, clues };
}

function noveltyOf({ problem, steps, verified }: TokenisedTrace, piecesOf: Pieces): Record<string, number>[] {
  const inProblem = piecesOf(problem);
  const inSteps = steps.map(piecesOf);
  const firstSeen = new Map<string, number>();
  const lastSeen = new Map<string, number>();
  inSteps.forEach((pieces, step) => {
    for (const piece of pieces) {
      if (!firstSeen.has(piece)) firstSeen.set(piece, step);
      lastSeen.set(piece, step);
    }
  });
  return inSteps.map((pieces, step) => {
    const [previous, next] = [inSteps[step - 1], inSteps[step + 1]];
    const firstHere = [...pieces].filter((piece) => firstSeen.get(piece) === step);
    const fresh = firstHere.filter((piece) => !inProblem.has(piece));
    const fromPrevious = count(pieces, (piece) => previous?.has(piece) ?? false);
    const confirmed = piecesOf(verified[step] ?? []);
    return {
      fresh: fresh.length,
      unverified: count(fresh, (piece) => !confirmed.has(piece)),
      freshShare: ratio(fresh.length, pieces.size),
      problemShare: ratio(
        count(pieces, (piece) => inProblem.has(piece)),
        pieces.size,
      ),
      problemCovered: ratio(firstHere.length - fresh.length, inProblem.size),
      previousShare: ratio(fromPrevious, pieces.size),
      previousKept: ratio(fromPrevious, previous?.size ?? 0),
      takenUp: count(fresh, (piece) => lastSeen.get(piece) !== step),
      takenUpNext: ratio(
        count(fresh, (piece) => next?.has(piece) ?? false),
        fresh.length,
      ),
    };
  });
}

/** Three tokens in a row within a formula, or all of a shorter one. */
function mathsPhrases(tokens: readonly Token[]): Set<string> {
  const phrases = new Set<string>();
  let run: string[] = [];
  for (const token of [...tokens, null]) {
    if (token && isMaths(token)) {
      if (run.push(token.text) >= 3) phrases.add(run.slice(-3).join(' '));
    } else if (run.length > 0) {
      if (run.length < 3) phrases.add(run.join(' '));
      run = [];
    }
  }
  return phrases;
}

/** Cut to a stem, so that "divide" and "dividing" are one. */
function contentWords(tokens: readonly Token[]): Set<string> {
  const words = tokens.filter(({ kind, text }) => kind === 'word' && text.length >= MIN_CONTENT_WORD);
  return new Set(words.map(({ text }) => text.slice(0, MIN_CONTENT_WORD + 1)));
}

function tokenPairs(tokens: readonly Token[]): Set<string> {
  const texts = tokens.filter(({ kind }) => kind !== 'stop').map(({ text }) => text);
  return new Set(texts.slice(1).map((text, at) => `${texts[at] ?? ''} ${text}`));
}
