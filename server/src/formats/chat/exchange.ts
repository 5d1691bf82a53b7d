import { impliedPassage, type Passage } from '../../core/text/passage';
import type { Output } from '../apis/api';
import { APIS } from '../apis/registry';
import type { Draft } from '../draft';
import type { JsonFormat } from '../format';
import { NAMES } from '../home-made/field-names';
import { valueNamed } from '../home-made/fields';
import { referenceIn } from '../home-made/guess-fields';
import { promptOf } from '../home-made/home-made';
import type { SourceRecord } from '../record';
import { parseJson } from '../tree/parse-json';
import { at, fieldsOf, firstOf, passagesOf, textOf, type MaybeValue, type Value } from '../tree/value';
import { Unreadable } from '../unreadable';
import { lastTurn } from './conversation';
import { conversationOf, requestParts } from './request';
import { streamedOutputs } from './stream';
import { areChunks, isStream, streamEvents } from './stream-events';

/** A response of any API, alone or saved with its request. No wrapper is standard, so any field may hold either. */
export const exchange: JsonFormat = {
  read: (record, source) => {
    const outputs = findOutputs([record], DEEPEST_RESPONSE);
    if (outputs.length === 0) return refuseFailure(record);
    const request = requestOf(record, source);
    const prompt = request ? { problem: undefined, parts: requestParts(request) } : promptOf(record);
    const asked = lastTurn(prompt.parts);
    const alone = at(record, 'custom_id') && !request;
    return outputs.map(({ id, model, parts, cutOff }) => ({
      id: textOf(firstOf(record, 'custom_id', 'key') ?? valueNamed(record, NAMES.id)) ?? id,
      problem: request ? asked.problem : prompt.problem,
      parts: [...(request ? asked.parts : prompt.parts), ...parts],
      references: passagesOf(referenceIn(record)),
      model: model ?? textOf(at(request, 'model')),
      cutOff,
      notes: alone
        ? ["No input file with this result's custom_id was found in the same folder, or several were."]
        : [],
    }));
  },
};

/** A file of chunks. */
export function readStream(stream: Passage): Draft[] {
  return streamedOutputs(streamEvents(stream)).map(({ id, model, parts, cutOff, request, span }) => {
    const asked = lastTurn(requestParts(request));
    return { id, span, problem: asked.problem, parts: [...asked.parts, ...parts], model, cutOff };
  });
}

/** As in a batch's `response.body`. */
const DEEPEST_RESPONSE = 2;

/** The responses nearest to the top of the record. */
function findOutputs(values: readonly Value[], depth: number): Output[] {
  const outputs = values.flatMap(outputsOf);
  if (outputs.length > 0 || depth === 0) return outputs;
  const inner = values.flatMap((value) =>
    fieldsOf(value).flatMap(([key, field]) => (key === 'request' ? [] : field)),
  );
  return findOutputs(inner, depth - 1);
}

function outputsOf(value: Value): Output[] {
  if (value.type === 'string') {
    return SERVER_SENT.test(value.text) && isStream(value.text)
      ? streamedOutputs(streamEvents(value.passage()))
      : [];
  }
  if (value.type === 'list') return areChunks(value.items) ? streamedOutputs(value.items) : [];
  return APIS.map((api) => api.outputs(value)).find((outputs) => outputs !== null) ?? [];
}

const SERVER_SENT = /^\s*(?:data|event)?:/;

function requestOf(record: Value, source: SourceRecord): MaybeValue {
  const batchLine =
    source.request === undefined ? undefined : parseJson(impliedPassage(source.request, record.span));
  const holder = batchLine ?? record;
  const named = fieldsOf(holder).filter(([key]) => REQUEST_KEY.test(key));
  return named.flatMap(([, value]) => [value, at(value, 'body')]).find((value) => conversationOf(value));
}

const REQUEST_KEY = /^(?:req|request|request_?body|body|params|payload|input|inputs|kwargs)$/i;

function refuseFailure(record: Value): null {
  const holders = [
    at(record, 'response', 'body'),
    at(record, 'response'),
    at(record, 'result', 'error'),
    record,
  ];
  const cause = holders.map((holder) => textOf(at(holder, 'error', 'message'))).find((text) => text);
  if (cause && !textOf(valueNamed(record, NAMES.response)))
    throw new Unreadable(`The request failed, so there is no response to check: ${cause.slice(0, 300)}`);
  if (at(record, 'custom_id') && conversationOf(firstOf(record, 'body', 'params'))) {
    throw new Unreadable(
      "This is a request of a batch. Check the batch's output file; keep this one beside it.",
    );
  }
  return null;
}
