import { plainMaths } from '../maths/print';
import type { TextEdit } from '../text/span';
import type { Finding, Fix } from '../trace/finding';
import type { Rule, Signal } from './check';
import { fixOf } from './fix';
import { spanOf, type Link } from './links';

export function findingAt(
  link: Link,
  rule: Rule,
  message: string,
  directive: string,
  edits: readonly TextEdit[] = [],
): Finding {
  const place = link.claim.step;
  return {
    rule: rule.id,
    severity: rule.severity,
    place,
    span: spanOf(link),
    message,
    directive,
    fix: fixIn(place, edits),
  };
}

export function signalAt(link: Link, name: string, detail: string): Signal {
  return { name, step: link.claim.step, span: spanOf(link), detail };
}

/** What a list of edits writes, for "Use 84". */
export function newValues(edits: readonly TextEdit[]): string {
  return edits.map((edit) => plainMaths(edit.newText)).join(' and ');
}

function fixIn(place: number, edits: readonly TextEdit[]): Fix | null {
  return edits.length > 0
    ? fixOf(
        `Use ${newValues(edits)}`,
        edits.map(({ span, newText }) => ({ place, span, newText })),
      )
    : null;
}
