import { failures } from '../run/failures';
import type { Printer } from './printer';

/** JSON allows these raw, but they steer terminals or end a line for some line readers. */
const UNSAFE_RAW = /[\u007f-\u009f\u2028\u2029]/g;
const ITEMS_A_PIECE = 100;

export const jsonLinesPrinter: Printer<object, object> = { trace: jsonLine };

export function jsonPrinter(header: object = {}): Printer<object, object> {
  let printed = 0;
  return {
    begin: `${toJson({ schema: 1, ...header }).slice(0, -1)},"traces":[`,
    trace: (trace) => piecesOf(printed++ === 0 ? '\n{' : ',\n{', trace, '}'),
    end: (closing) => piecesOf('\n],', closing, '}\n'),
  };
}

/** A command's result, with all that the command has failed at. */
export function resultJson(result: object): Iterable<string> {
  return jsonLine({ ...result, problems: failures.list });
}

export function jsonLine(object: object): Iterable<string> {
  return piecesOf('{', object, '}\n');
}

export function toJson(value: unknown): string {
  return JSON.stringify(value).replace(
    UNSAFE_RAW,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

/** A long list, such as the groups of a ranking or the steps of a huge trace, never becomes one string. */
function* piecesOf(opening: string, object: object, closing: string): Generator<string> {
  yield opening;
  const members = Object.entries(object).filter(([, value]) => value !== undefined);
  for (const [index, [key, value]] of members.entries()) {
    yield `${index === 0 ? '' : ','}${toJson(key)}:`;
    if (Array.isArray(value) && value.length > ITEMS_A_PIECE) {
      for (let at = 0; at < value.length; at += ITEMS_A_PIECE)
        yield (at === 0 ? '[' : ',') + toJson(value.slice(at, at + ITEMS_A_PIECE)).slice(1, -1);
      yield ']';
    } else yield toJson(value);
  }
  yield closing;
}
