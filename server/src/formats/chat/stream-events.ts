import { plainPassage, slicePassage, type Passage } from '../../core/text/passage';
import { APIS } from '../apis/registry';
import { parseJson, parseJsonLoosely } from '../tree/parse-json';
import { itemsOf, oneOrMany, type Value } from '../tree/value';

/** Whether text starts as a streamed response does, perhaps after its request. */
export function isStream(head: string): boolean {
  const opening = head.trimStart();
  if (opening.startsWith('[')) return areChunks(itemsOf(parseJsonLoosely(plainPassage(opening)).root));
  if (!STREAM_OPENING.test(opening)) return false;
  const first = eventTexts(plainPassage(opening)).slice(0, EVENTS_TRIED);
  return areChunks(first.flatMap((text) => parseJsonLoosely(text).root ?? []));
}

/** A value that looks like a whole response is one, unless another follows it. */
export function areChunks(values: readonly Value[]): boolean {
  return values
    .slice(0, EVENTS_TRIED)
    .some((value, index) =>
      APIS.some(
        ({ deltas, continues }) =>
          deltas(value) && (!continues || (continues(value) && index + 1 < values.length)),
      ),
    );
}

/** The chunks of server-sent events, of JSON lines or of a JSON list. A last chunk that breaks off is dropped. */
export function streamEvents(stream: Passage): readonly Value[] {
  if (stream.text.trimStart().startsWith('[')) return oneOrMany(parseJsonLoosely(stream).root);
  return eventTexts(stream).flatMap((text, index, all) => {
    if (index < all.length - 1) return [parseJson(text)];
    const { root, valid } = parseJsonLoosely(text);
    return valid && root ? [root] : [];
  });
}

/** A request, and on Azure an empty chunk, may come before the first real one. */
const EVENTS_TRIED = 3;
const STREAM_OPENING = /^(?:\{|:|(?:data|event|id|retry):)/;
const BOUNDARY = /(?<=^|[\r\n])(?:(?:data: ?)?(?=\{)(?<json>)|(?:data|event|id|retry)?:)/g;

function eventTexts(stream: Passage): Passage[] {
  const boundaries = [...stream.text.matchAll(BOUNDARY)];
  return boundaries.flatMap((match, index) => {
    const span = {
      start: match.index + match[0].length,
      end: boundaries[index + 1]?.index ?? stream.text.length,
    };
    return match.groups?.json === undefined ? [] : slicePassage(stream, span);
  });
}
