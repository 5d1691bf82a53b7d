import { findNodeAtLocation, parseTree } from 'jsonc-parser';
import { brief } from '../../text/brief';
import type { Span } from '../../text/span';
import type { CallStep } from '../../trace/calls';
import { passageAt } from '../../trace/edits';
import { fromEvents } from '../../trace/events';
import type { Finding } from '../../trace/finding';
import type { Json, Reasoning } from '../../trace/trace';
import type { Rule } from '../report/check';

/** Of an argument within a call's arguments. */
export type Path = readonly (string | number)[];

type Words = Pick<Finding, 'title' | 'message' | 'directive'> & Partial<Pick<Finding, 'severity'>>;

/** On the argument at `path`, or on the call's first line. */
export function callFinding(rule: Rule, { step, text }: CallStep, words: Words, path: Path = []): Finding {
  const span = argumentSpan(text.text, path) ?? firstLine(text.text);
  return { rule: rule.id, severity: rule.severity, place: step, span, fix: null, ...words };
}

/** For what no step is to blame for. It is shown where the run ends. */
export function runFinding(rule: Rule, run: Reasoning, headline: string, words: Words): Finding {
  const span = firstLine(passageAt(fromEvents(run.events), 'answer').text);
  return { rule: rule.id, severity: rule.severity, place: 'answer', span, fix: null, headline, ...words };
}

/** Such as `flights[0].date`. */
export function pathText(path: Path): string {
  const parts = path.map((part, at) => (typeof part === 'number' ? `[${part}]` : at > 0 ? `.${part}` : part));
  return brief(parts.join(''));
}

/** Such as `flights.date`, whichever flight it is. */
export function argumentName(path: Path): string {
  return pathText(path.filter((part) => typeof part === 'string'));
}

export function valueText(value: Json, longest?: number): string {
  return brief(JSON.stringify(value), longest);
}

/** An argument that the call leaves out is shown on the nearest one that should hold it. */
function argumentSpan(text: string, path: Path): Span | null {
  if (path.length === 0) return null;
  const from = text.indexOf('(') + 1;
  const tree = parseTree(text.slice(from, -1));
  const value = tree && findNodeAtLocation(tree, [...path]);
  if (!value) return argumentSpan(text, path.slice(0, -1));
  const { offset, length } = value.parent?.type === 'property' ? value.parent : value;
  return { start: from + offset, end: from + offset + length };
}

function firstLine(text: string): Span {
  const { 0: line = '', index = 0 } = /\S[^\r\n]{0,200}/u.exec(text) ?? {};
  return { start: index, end: index + line.length };
}
