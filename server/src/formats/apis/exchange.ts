import { impliedPassage, type Passage } from '../../core/text/passage';
import { promptParts } from '../chat/conversation';
import { conversationOf, promptOf, requestParts } from '../chat/prompt';
import { factsIfRun } from '../chat/run-facts';
import { toolsIn } from '../chat/tools';
import { tokensOf, unseenThinking } from '../chat/usage';
import { problemAmong, type Draft, type Part } from '../draft';
import { reasonText } from '../endings';
import { referenceIn } from '../fields/guess';
import { NAMES } from '../fields/names';
import { Unreadable, type SourceRecord } from '../record';
import { parseJson } from '../tree/parse-json';
import { ABSENT, type Value } from '../tree/value';
import type { Output } from './api';
import { APIS } from './registry';
import { areChunks, chunksOf, isStream, streamedOutputs } from './stream';

/** A response of any API, alone or saved with its request. No wrapper is standard, so any field may hold either. */
export function readExchange(record: Value, source: SourceRecord): Draft[] | null {
  const outputs = findOutputs([record], DEEPEST_RESPONSE);
  if (outputs.length === 0) return refuseFailure(record);
  const request = requestOf(record, source);
  const prompt = request ? requestParts(request) : promptOf(record);
  return outputs.map((output) => ({
    ...draftOf(prompt, output, request ?? record, record),
    span: undefined,
    id: record.firstOf('custom_id', 'key').or(record.named(NAMES.id)).text ?? output.id,
    references: referenceIn(record).passages,
    model: output.model ?? request?.firstOf('model', 'modelId').text,
    notes: record.has('custom_id') && !request ? [NO_INPUT_FILE] : [],
  }));
}

/** A file of chunks. */
export function readStream(stream: Passage): Draft[] {
  return streamedOutputs(chunksOf(stream)).map((output) =>
    draftOf(requestParts(output.request), output, output.request),
  );
}

/** As in a batch's `response.body`. */
const DEEPEST_RESPONSE = 2;
const SERVER_SENT = /^\s*(?:data|event)?:/;
const REQUEST_KEY = /^(?:req|request|request_?body|body|params|payload|input|inputs|kwargs)$/i;
const NO_INPUT_FILE =
  "No input file with this result's custom_id was found in the same folder, or several were.";
const ONLY_A_REQUEST =
  "This is a request of a batch. Check the batch's output file; keep this one beside it.";

function draftOf(prompt: readonly Part[], output: Output, request: Value, record = ABSENT): Draft {
  const { parts: written, finish, usage = ABSENT, ...names } = output;
  const ending = reasonText(finish);
  // An interaction that is fetched again holds its own prompt.
  const own = problemAmong(prompt) ? written : promptParts(written);
  const parts = [...prompt, ...own, ...unseenThinking(written, usage, ending)];
  const facts = factsIfRun(record, parts) ?? {};
  return {
    ...names,
    ...facts,
    parts,
    tools: toolsIn(request) ?? facts.tools,
    tokens: facts.tokens ?? tokensOf(usage),
    ending: facts.ending ?? ending,
  };
}

/** The responses nearest to the top of the record. */
function findOutputs(values: readonly Value[], depth: number): Output[] {
  const outputs = values.flatMap(outputsOf);
  if (outputs.length > 0 || depth === 0) return outputs;
  const fields = values.flatMap((value) => value.fields).filter(({ path }) => path !== 'request');
  const inner = fields.map(({ value }) => value);
  return findOutputs(inner, depth - 1);
}

function outputsOf(value: Value): Output[] {
  if (value.type === 'list') return areChunks(value.items) ? streamedOutputs(value.items) : [];
  if (value.type === 'object')
    return APIS.map((api) => api.response(value)).find((each) => each !== null) ?? [];
  const stream = SERVER_SENT.test(value.text ?? '') ? value.passage : undefined;
  return stream && isStream(stream.text) ? streamedOutputs(chunksOf(stream)) : [];
}

function requestOf(record: Value, { request }: SourceRecord): Value | undefined {
  const holder = request === undefined ? record : parseJson(impliedPassage(request, record.span));
  const named = holder.fields.filter(({ path }) => REQUEST_KEY.test(path));
  const requests = named.flatMap(({ value }) => [value, value.at('body')]);
  return requests.find((value) => conversationOf(value).exists);
}

/** Anthropic's results for the requests of a batch that it never ran. They have no message. */
const UNSENT = new Map([
  ['expired', 'the batch expired first.'],
  ['canceled', 'the batch was cancelled first.'],
]);

function refuseFailure(record: Value): null {
  const response = record.at('response');
  const holders = [response.at('body'), response, record.at('result', 'error'), record];
  const ending = record.has('custom_id') ? UNSENT.get(record.at('result', 'type').text ?? '') : undefined;
  const cause = holders.map((holder) => holder.at('error', 'message').text).find((text) => text) ?? ending;
  if (cause && !record.named(NAMES.response).text)
    throw new Unreadable(`The request failed, so there is no response to check: ${cause.slice(0, 300)}`);
  if (record.has('custom_id') && conversationOf(record.firstOf('body', 'params')).exists)
    throw new Unreadable(ONLY_A_REQUEST);
  return null;
}
