import { literalsOf, type Expression, type Literal } from '../../maths/expression';
import { contains, type Span } from '../../text/span';
import type { Place } from '../../trace/finding';
import { claimsOf, type Claim } from '../claims';
import { linksOf, type Link } from '../links';
import { shared } from '../subject';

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
  const before = text.slice(Math.max(0, span.start - 12), span.start).replace(/(?<=^|\n)[\s*#(]+$/, '');
  return (
    sides.length === 0 &&
    countsOff.test(before) &&
    (/\w ?$|#$/.test(before) || /^[.)]\**\s/.test(text.slice(span.end, span.end + 4)))
  );
}

/** Every number of the steps and the answer in reading order, grouped by the claim that it stands in. */
export const scriptOf = shared(({ steps, answer, maths, answerMaths, claims, links }): Line[] => {
  const answerClaims = answer ? claimsOf([answer], [answerMaths], steps.length) : [];
  const linksByClaim = new Map<Claim, Link[]>();
  for (const link of [...links, ...linksOf(answerClaims)])
    linksByClaim.set(link.claim, [...(linksByClaim.get(link.claim) ?? []), link]);
  const pending = [...claims, ...answerClaims].reverse();
  return [...steps, ...(answer ? [answer] : [])].flatMap(({ text }, step) => {
    const isAnswer = step === steps.length;
    const common = {
      step,
      text,
      place: isAnswer ? ('answer' as const) : step,
      name: isAnswer ? 'The answer' : `Step ${step + 1}`,
    };
    const numbers = (maths[step] ?? answerMaths).numbers.toReversed();
    const lines: Line[] = [];
    const takeProse = (span: Span): void => {
      const inside: Literal[] = [];
      while ((numbers.at(-1)?.span.start ?? Infinity) < span.end) inside.push(numbers.pop() as Literal);
      const within = inside.filter((literal) => contains(span, literal.span));
      if (within.length > 0) lines.push({ span, numbers: within, sides: [], links: [], ...common });
    };
    let position = 0;
    for (let claim = pending.at(-1); claim?.step === step; claim = pending.at(-1)) {
      takeProse({ start: position, end: claim.span.start });
      const written = claim.sides
        .flatMap((side) => literalsOf(side))
        .filter(({ span }) => /[\d.]/.test(text.charAt(span.start)));
      lines.push({
        span: claim.span,
        numbers: written,
        sides: claim.sides,
        links: linksByClaim.get(claim) ?? [],
        ...common,
      });
      position = claim.span.end;
      pending.pop();
    }
    takeProse({ start: position, end: text.length });
    return lines;
  });
});
