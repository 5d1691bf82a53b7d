import { joinPassages, type Passage } from '../../core/text/passage';
import { partsOf, type Part } from '../draft';
import type { FieldMap } from '../field-map';
import { problemIn } from '../fields/guess';
import { NAMES } from '../fields/names';
import { mappedValue } from '../fields/paths';
import { contextIn } from '../fields/passages';
import type { Value } from '../tree/value';
import { conversationParts, promptParts } from './conversation';
import { messageParts, systemParts } from './message';
import { hasRole } from './roles';

/** A record's problem and what came before it. A prompt may be a string or a list of messages. */
export function promptOf(record: Value, map: FieldMap = {}): Part[] {
  const value = mappedValue(record, 'problem', map).or(problemIn(record));
  if (value.has(0, 'role') || hasRole(value.at(0))) return promptParts(conversationParts(value));
  if (!value.exists) return requestParts(record.at('request').or(record));
  // Alpaca's records part the task into an instruction and its input.
  const isAlpaca = map.problem === undefined && value === record.at('instruction');
  const pieces = [...value.passages, ...(isAlpaca ? record.at('input').passages : [])];
  return [
    ...partsOf('system', record.named(NAMES.system).passage),
    ...(contextIn(record, map).exists ? [] : partsOf('given', givenIn(record))),
    ...partsOf('problem', pieces.length > 0 ? joinPassages(pieces, '\n\n') : []),
  ];
}

/** The prompt that a request to any vendor sends. */
export function requestParts(request: Value): Part[] {
  const messages = conversationOf(request).oneOrMany.flatMap((message) =>
    message.text === undefined ? messageParts(message, 'user') : partsOf('user', message.passage),
  );
  return promptParts([...systemParts(systemOf(request)), ...messages]);
}

export function systemOf(request: Value): Value {
  return request.firstOf(...SYSTEM).or(request.at('config').firstOf(...SYSTEM));
}

export function conversationOf(request: Value): Value {
  return request.firstOf('messages', 'contents', 'input', 'prompt');
}

const SYSTEM = ['system', 'instructions', 'systemInstruction', 'system_instruction'];

/** A context that is no document, such as a topic or a table of figures. */
function givenIn(record: Value): Passage[] {
  return record
    .named(NAMES.context)
    .oneOrMany.flatMap((item) => (item.type === 'string' ? item.passages : []));
}
