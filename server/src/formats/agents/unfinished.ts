import { sourceSpan, trimPassage, type Passage } from '../../core/text/passage';
import type { Unreadable } from '../record';
import { parseJsonLoosely } from '../tree/parse-json';
import { ABSENT, Value } from '../tree/value';

/** The keys under which a log lists a run's turns or spans. */
const TURNS = /^(?:traj|trajectory|history|messages|steps|observations|batches|data|spans|\w+Spans)$/;
const FURTHER_KEY = /[^\\]"\s*:/;

/**
 * The turns that were written in full before some JSON broke off. It is absent where no list of turns had begun, and
 * undefined where the JSON has another fault than its lost end.
 */
export function finishedPart(source: Passage, { details }: Unreadable): Value | undefined {
  const trimmed = trimPassage(source);
  const { start, end } = sourceSpan(trimmed);
  if (FURTHER_KEY.test(trimmed.text.slice((details.offset ?? start) - start))) return undefined;
  // What never closes then reaches past the end.
  const anchors = [{ offset: 0, sourceOffset: start }];
  const root = parseJsonLoosely({ ...trimmed, text: `${trimmed.text} `, anchors });
  return root.span.end > end ? pruned(root, end) : undefined;
}

function pruned(value: Value, end: number): Value {
  if (value.span.end <= end) return value;
  const span = { start: value.span.start, end };
  if (value.type === 'list') {
    const items = value.items.map((item) => pruned(item, end)).filter(({ exists }) => exists);
    return new Value('list', span, { items });
  }
  const holdsTurns = ({ path, value }: Value['fields'][number]): boolean =>
    TURNS.test(path) && value.type === 'list';
  if (!value.fields.some(holdsTurns)) return ABSENT;
  const kept = value.fields.filter((field) => holdsTurns(field) || field.value.span.end < end);
  return new Value('object', span, {
    fields: new Map(kept.map((each) => [each.path, pruned(each.value, end)])),
  });
}
