import { overlaps, type Span } from '../../text/span';
import type { Statement } from './statement';

/** One way of putting a checkable statement. */
export interface Phrasing {
  /** A cheap test that a text must pass before the pattern is tried. */
  readonly cue?: RegExp;
  /** Made by `phrase`. */
  readonly pattern: RegExp;
  /** Null where the match turns out not to be checkable. */
  readonly judge: (parts: Parts) => Judgement | null;
}

/** A match's named groups; those that took no part are missing. */
export type Parts = Readonly<Partial<Record<string, string>>>;

export type Judgement =
  | 'holds'
  | {
      readonly message: string;
      /** The named group to replace, and its right text. */
      readonly right?: readonly [group: string, text: string];
    };

/** A template tag for a phrasing's pattern. It ignores case; `~` is a space with any emphasis or maths marks around it. */
export function phrase(strings: TemplateStringsArray, ...pieces: string[]): RegExp {
  const source = String.raw(strings, ...pieces);
  return new RegExp(source.replaceAll('~', GAP), 'dgi');
}

const GAP = String.raw`(?: ?\\\))?[*$]* [*$]*(?:\\\( ?)?`;

/** Where two phrasings match the same text, the earlier one wins. */
export function readPhrasings(text: string, phrasings: readonly Phrasing[]): Statement[] {
  const statements: Statement[] = [];
  for (const phrasing of phrasings) {
    // `matchAll` copies its pattern, which is dear for one this large.
    if (phrasing.cue?.test(text) === false || text.search(phrasing.pattern) < 0) continue;
    const earlier = statements.map(({ span }) => span).sort((a, b) => a.start - b.start);
    let next = 0;
    for (const match of text.matchAll(phrasing.pattern)) {
      const span = { start: match.index, end: match.index + match[0].length };
      while ((earlier[next]?.end ?? Infinity) <= span.start) next++;
      const rival = earlier[next];
      const judgement = rival && overlaps(rival, span) ? null : phrasing.judge(match.groups ?? {});
      if (judgement) statements.push(statementOf(match, span, judgement));
    }
  }
  return statements;
}

function statementOf(match: RegExpExecArray, span: Span, judgement: Judgement): Statement {
  if (judgement === 'holds') return { span, fault: null };
  const [group = '', newText = ''] = judgement.right ?? [];
  const range = match.indices?.groups?.[group];
  const correction = range ? { span: { start: range[0], end: range[1] }, newText } : null;
  return { span, fault: { message: judgement.message, correction } };
}

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}
