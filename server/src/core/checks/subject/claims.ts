import { plainMaths } from '../../maths/write/print';
import type { Statement, WrittenMaths } from '../../maths/read/statements';
import type { Memo } from '../../text/memo';
import { textAt, type Span } from '../../text/span';

/** A statement where it stands in a trace. */
export interface Claim extends Statement {
  /** -1 in the problem. */
  readonly step: number;
  /** The whole text of its step, which its spans index. */
  readonly text: string;
  /** Its position among the trace's claims. */
  readonly index: number;
  /** The prose between the claim before it and this one. */
  readonly lead: string;
  /** Keeps what is worked out from its sides. */
  readonly memo: Memo;
}

const LONGEST_LEAD = 300;

export function claimsOf(
  steps: readonly { text: string }[],
  maths: readonly WrittenMaths[],
  memo: Memo,
  firstStep = 0,
): Claim[] {
  const claims: Claim[] = [];
  let lead = '';
  steps.forEach(({ text }, step) => {
    let position = 0;
    for (const statement of maths[step]?.statements ?? []) {
      if (isMention(statement)) continue;
      lead = (lead + text.slice(position, statement.span.start)).slice(-LONGEST_LEAD);
      // Spelt out, because a spread costs several times as much.
      const { span, sides, relations, label, continues, isVerbal, isPartial, remainder } = statement;
      claims.push({
        step: firstStep + step,
        text,
        index: claims.length,
        lead,
        memo,
        span,
        sides,
        relations,
        label,
        continues,
        isVerbal,
        isPartial,
        remainder,
      });
      lead = '';
      position = statement.span.end;
    }
    lead = `${lead}${text.slice(position)}\n`.slice(-LONGEST_LEAD);
  });
  return claims;
}

export function quote(claim: Claim, part: { readonly span: Span } = claim): string {
  return claim.memo.derive(plainMathsAt, part.span, claim.text);
}

function plainMathsAt(span: Span, text: string): string {
  return plainMaths(textAt(text, span));
}

/** A lone `$x$` or `$3$` is a word of its sentence. */
function isMention({ sides, label, continues, isPartial }: Statement): boolean {
  return (
    !label &&
    !isPartial &&
    !continues &&
    sides.length === 1 &&
    sides.every((side) => side.kind === 'variable' || side.kind === 'literal')
  );
}
