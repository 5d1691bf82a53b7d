import { literalsOf, type Expression, type Literal } from '../../maths/expression';
import { groupBy } from '../../text/group-by';
import { contains, type Span } from '../../text/span';
import type { Place } from '../../trace/finding';
import { claimsOf } from '../subject/claims';
import { linksOf, type Link } from '../subject/links';
import { shared } from '../subject/subject';

/** One claim, or the prose between two. */
export interface Line {
  /** The closing answer counts as the step after the last. */
  readonly step: number;
  readonly place: Place;
  /** "Step 3" or "The answer". */
  readonly name: string;
  readonly text: string;
  readonly span: Span;
  readonly numbers: readonly Literal[];
  readonly sides: readonly Expression[];
  /** The links whose right side is here. */
  readonly links: readonly Link[];
}

/** "Step 3" and "week 12" count things off; they are not values. */
const countsOff = /(?:\b(?:step|case|part|equation|option|trial|week|day|month|year|round)s?|#|^|\n) ?$/i;

export function isOrdinal({ text, sides }: Line, { span }: { readonly span: Span }): boolean {
  if (sides.length > 0) return false;
  const before = text.slice(Math.max(0, span.start - 12), span.start).replace(/(?<=^|\n)[\s*#(]+$/, '');
  return (
    countsOff.test(before) &&
    (/\w ?$|#$/.test(before) || /^[.)]\**\s/.test(text.slice(span.end, span.end + 4)))
  );
}

/** Every number of the steps and the answer in reading order, grouped by the claim that it stands in. */
export const scriptOf = shared(({ steps, answer, maths, answerMaths, claims, links, memo }): Line[] => {
  const answerClaims = answer ? claimsOf([answer], [answerMaths], memo, steps.length) : [];
  const linksByClaim = groupBy(links.concat(linksOf(answerClaims)), (link) => link.claim);
  const pending = [...claims, ...answerClaims].reverse();
  const lines: Line[] = [];
  (answer ? [...steps, answer] : steps).forEach(({ text }, step) => {
    const place = step === steps.length ? 'answer' : step;
    const name = place === 'answer' ? 'The answer' : `Step ${step + 1}`;
    const unplaced = (maths[step] ?? answerMaths).numbers.toReversed();
    const takeProse = (span: Span): void => {
      const numbers: Literal[] = [];
      for (let next = unplaced.at(-1); next && next.span.start < span.end; next = unplaced.at(-1)) {
        if (contains(span, next.span)) numbers.push(next);
        unplaced.pop();
      }
      if (numbers.length > 0) lines.push({ step, place, name, text, span, numbers, sides: [], links: [] });
    };
    let position = 0;
    for (let claim = pending.at(-1); claim?.step === step; claim = pending.at(-1)) {
      const { span, sides } = claim;
      takeProse({ start: position, end: span.start });
      const numbers = memo.derive(numeralsIn, sides, text);
      lines.push({ step, place, name, text, span, numbers, sides, links: linksByClaim.get(claim) ?? [] });
      position = span.end;
      pending.pop();
    }
    takeProse({ start: position, end: text.length });
  });
  return lines;
});

/** The numbers that are written in digits. */
function numeralsIn(sides: readonly Expression[], text: string): Literal[] {
  return sides.flatMap(literalsOf).filter(({ span }) => /[\d.]/.test(text.charAt(span.start)));
}
