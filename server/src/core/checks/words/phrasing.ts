import { matchesOf } from '../../text/matches';
import { overlaps, type Span } from '../../text/span';
import type { Statement } from './statement';

/** One way of putting a checkable statement. */
export interface Phrasing {
  /** Words that every match holds. Patterns are slow to compile and to run, so a text must show these first. */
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

/** Passes a text that has the cue of any of them. */
export function anyCueOf(phrasings: readonly Phrasing[]): RegExp {
  return new RegExp([...new Set(phrasings.map(({ cue }) => cue?.source ?? ''))].join('|'), 'i');
}

/** Where two phrasings match the same text, the earlier one wins. */
export function readPhrasings(text: string, phrasings: readonly Phrasing[]): Statement[] {
  const statements: Statement[] = [];
  for (const { cue, pattern, judge } of phrasings) {
    const matches = cue && text.search(cue) < 0 ? [] : matchesOf(pattern, text);
    if (matches.length === 0) continue;
    const earlier = statements.map(({ span }) => span).sort((a, b) => a.start - b.start);
    let next = 0;
    for (const match of matches) {
      const span = { start: match.index, end: match.index + match[0].length };
      while ((earlier[next]?.end ?? Infinity) <= span.start) next++;
      const rival = earlier[next];
      const judgement = rival && overlaps(rival, span) ? null : judge(match.groups ?? {});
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
