import { plainMaths } from '../../maths/write/print';
import type { TextEdit } from '../../text/span';
import type { Finding, Fix } from '../../trace/finding';
import type { CheckResult, Rule, Signal } from './check';
import { fixOf } from './fix';
import { spanOf, type Link } from '../subject/links';

export type Verdict = Finding | Signal | null;

export function resultOf(verdicts: readonly Verdict[]): CheckResult {
  const findings: Finding[] = [];
  const signals: Signal[] = [];
  for (const verdict of verdicts) {
    if (verdict === null) continue;
    if ('rule' in verdict) findings.push(verdict);
    else signals.push(verdict);
  }
  return { findings, signals };
}

/** With edits, the directive names the new values; `advice` stands in where there are none. `doubt` is as for `fixOf`. */
export function findingAt(
  link: Link,
  rule: Rule,
  message: string,
  advice: string,
  edits: readonly TextEdit[] = [],
  doubt?: string | null,
): Finding {
  const place = link.claim.step;
  const title = `Use ${edits.map((edit) => plainMaths(edit.newText)).join(' and ')}`;
  const fix: Fix | null =
    edits.length > 0
      ? fixOf(
          title,
          edits.map(({ span, newText }) => ({ place, span, newText })),
          doubt,
        )
      : null;
  return {
    rule: rule.id,
    severity: rule.severity,
    place,
    span: spanOf(link),
    message,
    directive: fix ? `${title}.` : advice,
    fix,
  };
}

export function signalAt(link: Link, name: string, detail: string): Signal {
  return { name, step: link.claim.step, span: spanOf(link), detail };
}
