import { isBlank } from '../../core/text/lines';
import { joinPassages } from '../../core/text/passage';
import type { SourcePassage } from '../../core/trace/trace';
import { jsonPassage } from '../tree/json-text';
import { partsOf, type Part } from '../draft';
import type { FieldMap } from '../field-map';
import { NAMES } from './names';
import { valueAtPath } from './paths';
import { ABSENT, type Value } from '../tree/value';
import { documentOf, isProse, titled } from './document';

/** The field that holds a record's passages: the one that the map names, or else the likeliest. */
export function contextIn(record: Value, map: FieldMap = {}): Value {
  if (map.context !== undefined) return valueAtPath(record, map.context);
  const claimed = Object.values(map).map((path) => valueAtPath(record, path));
  const holders = HOLDERS.map((path) => record.at(...path)).filter(({ fields }) => fields.length > 0);
  const named = (names: readonly string[], among: readonly Value[]): Value[] =>
    among
      .flatMap((holder) => holder.fieldsNamed(names))
      .flatMap(({ value }) => (claimed.includes(value) ? [] : value));
  const [retrieved] = named(NAMES.retrieved, [
    ...holders,
    record.at('metadata'),
    record.at('response', 'metadata'),
  ]);
  // These names also hold titles, addresses and topics.
  const holdsDocuments = (value: Value): boolean =>
    passagesIn(value).some(({ text }) => isProse(text) || isData(text));
  const likely = (): Value | undefined =>
    named(NAMES.context, holders).find(holdsDocuments) ??
    named(NAMES.documents, holders).find((value) =>
      passagesIn(value, false).some(({ text }) => isProse(text)),
    );
  return retrieved ?? likely() ?? ABSENT;
}

/** An object without a text is data to write from, unless `takesData` is false. */
export function passagesIn(context: Value, takesData = true): SourcePassage[] {
  const inner = context.named(['documents', 'results', 'nodes']);
  if (inner.type === 'list') return passagesIn(inner, takesData);
  // HotpotQA has titles beside lists of sentences, in pairs or as two lists.
  const [titles, sentences] = [context.at('title'), context.at('sentences')];
  if (titles.type === 'list' && sentences.type === 'list')
    return sentences.items.map((each, index) => paragraphOf(titles.at(index), each));
  const passages = context.oneOrMany.flatMap((item): SourcePassage | SourcePassage[] => {
    if (item.at(0).type === 'string' && item.at(1).type === 'list')
      return paragraphOf(item.at(0), item.at(1));
    if (item.type === 'list') return passagesIn(item, takesData);
    return documentOf(item) ?? (takesData && item.fields.length > 0 ? jsonPassage(item) : []);
  });
  return passages.filter(({ text }) => !isBlank(text));
}

/** The parts with these passages after the system prompt, in the place of any that stood there. */
export function withPassages(parts: readonly Part[], context: Value): readonly Part[] {
  if (!context.exists) return parts;
  const opening = parts.findIndex(({ kind }) => kind !== 'system' && kind !== 'passage');
  const setting = opening < 0 ? parts : parts.slice(0, opening);
  const system = setting.filter(({ kind }) => kind === 'system');
  return [...system, ...partsOf('passage', passagesIn(context)), ...parts.slice(setting.length)];
}

/** Where tools keep what a model was given. promptfoo's `contextTransform` reads it from the output. */
const HOLDERS = [
  [],
  ...'vars doc item input inputs request output outputs response response.output testCase.vars'
    .split(' ')
    .map((path) => path.split('.')),
];

/** A shorter object holds settings or ids. */
function isData(text: string): boolean {
  return text.length >= SHORTEST_DATA && /^\s*[[{|]/.test(text);
}

const SHORTEST_DATA = 100;

function paragraphOf(title: Value, sentences: Value): SourcePassage {
  return titled(title.passage, joinPassages(sentences.passages, ' '));
}
