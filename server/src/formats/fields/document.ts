import { isBlank } from '../../core/text/lines';
import { joinPassages, type Passage } from '../../core/text/passage';
import type { SourcePassage } from '../../core/trace/trace';
import { ABSENT, type Value } from '../tree/value';

/** A document as retrievers return it: text, or an object with a text and perhaps a title and an id. */
export function documentOf(item: Value): SourcePassage | undefined {
  if (item.type === 'string') return item.passage;
  const inner = item.fieldsNamed(WRAPPERS).find(({ value }) => value.type === 'object')?.value ?? item;
  const [body] = inner.fieldsNamed(TEXTS).flatMap(({ value }) => textIn(value) ?? []);
  if (!body) return undefined;
  const holders = [inner, item, inner.at('metadata')];
  const named = (names: readonly string[]): Value =>
    holders.reduce((found, holder) => found.or(holder.named(names)), ABSENT);
  return withNumber(titled(named(['title']).passage, body), named(IDS).text);
}

/** Anthropic's `document` and `search_result`, or Bedrock's `document`. Undefined for any other block, and for a PDF. */
export function documentBlock(block: Value): Passage | undefined {
  const type = block.at('type').text;
  const own = type === 'document' || type === 'search_result' ? block : block.at('document');
  const source = own.at('source');
  const body = source.at('type').text === 'text' ? source.at('data') : source.firstOf('content', 'text');
  const text = textIn(type === 'search_result' ? own.at('content') : body);
  return text && titled(own.at('title').passage, text);
}

export function withNumber(passage: Passage, id = ''): SourcePassage {
  const number = CITABLE.exec(id)?.[1];
  return number === undefined ? passage : { ...passage, citedAs: Number(number) };
}

/** A title often names what its text only calls "it". */
export function titled(title: Passage | undefined, body: Passage): Passage {
  const isRepeated = !title || body.text.slice(0, 2 * title.text.length + 2).includes(title.text);
  return isRepeated ? body : joinPassages([title, body], '\n');
}

/** Words in sentences, and not a name, an address, a list of numbers or code. */
export function isProse(text: string): boolean {
  const opening = text.slice(0, SAMPLE);
  if ((opening.match(UNSPACED)?.length ?? 0) >= 2 * FEWEST_WORDS) return true;
  const tokens = opening.match(/\S+/g) ?? [];
  const words = tokens.filter((token) => WORD.test(token)).length;
  const code = tokens.filter((token) => CODE.test(token)).length;
  return words >= FEWEST_WORDS && words >= 5 * code && 4 * words >= tokens.length;
}

const WRAPPERS = ['node', 'document', 'doc', 'kwargs', 'data', 'source', 'payload'];
const TEXTS = [
  ...['pagecontent', 'text', 'content', 'contents', 'passage', 'passagetext', 'paragraphtext', 'chunk'],
  ...['chunktext', 'snippet', 'excerpt', 'body', 'document', 'evidencetext', 'textresource', 'sentences'],
];
const IDS = ['id', 'docid', 'documentid', 'passageid', 'chunkid', 'sourceid', 'index', 'idx', 'number'];
const CITABLE = /^(?:(?:doc(?:ument)?|passage|source|chunk)[ _-]?)?(\d{1,3})$/i;
const FEWEST_WORDS = 3;
const SAMPLE = 1000;
const UNSPACED = /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Thai}]/gu;
const WORD = /^[("“*]{0,3}[\p{L}\p{M}'’-]+[)"”*.,;:!?]{0,4}$/u;
const CODE = /^[{}=]|[{}]$|\);$|\w\(\w*[),"']|^<\/?\w+[^>]*$|><|=>|\w_\w|\w\.\w{1,4}:\d/;

/** A string, or the pieces of one. */
function textIn(value: Value): Passage | undefined {
  const pieces = value.oneOrMany
    .map((piece) => piece.at('text').or(piece))
    .filter(({ type }) => type === 'string');
  const text = joinPassages(
    pieces.flatMap(({ passage }) => passage ?? []),
    '\n',
  );
  return isBlank(text.text) ? undefined : text;
}
