import { groupBy } from '../../core/text/group-by';
import type { Membership } from '../cutting/run-scanner';
import type { Draft } from '../draft';
import { holdsTrace } from '../fields/names';
import { Unreadable } from '../record';
import type { Value } from '../tree/value';
import { aiSdkOperation } from './telemetry/ai-sdk';
import { Attributes } from './telemetry/attributes';
import { eventsOf, genAiOperation } from './telemetry/gen-ai';
import { openInferenceOperation } from './telemetry/openinference';
import { timeOf, type Operation, type Timed } from './telemetry/operation';
import { runOf, traceIdsIn } from './telemetry/run';

/** A span, or a document of spans. */
export function holdsSpans(value: Value): boolean {
  return (
    value.firstOf('resourceSpans', 'resource_spans').exists ||
    (!holdsTrace(value) && spansIn(value).length > 0) ||
    value.has('batches', 0, 'resource')
  );
}

export function spanMembership(text: string): Membership {
  return { runs: traceIdsIn(text), isTelling: TELLING.test(text) };
}

/** OpenTelemetry's spans, as OTLP, Tempo, Jaeger or a flat dump has them. A trace id is one run. */
export function readSpans(file: readonly Value[]): Draft[] {
  const traces = groupBy(file.flatMap(spansIn), (span) => idOf(span, 'trace').text);
  const drafts = [...traces].flatMap(([id, spans]) => {
    // An exporter that retries sends a span twice.
    const byId = new Map(spans.map((span) => [idOf(span, 'span').text, span]));
    const run = runOf([...byId.values()].flatMap((span) => operationOf(span, byId) ?? []));
    return run ? { ...run, id } : [];
  });
  if (drafts.length === 0) throw new Unreadable(NO_MESSAGES);
  return drafts;
}

const CONVENTIONS = [openInferenceOperation, genAiOperation, aiSdkOperation];
const TELLING =
  /gen_ai\.(?:input|output|prompt|completion|choice|tool\.name)|llm_request|ai\.prompt|input_messages|"(?:LLM|TOOL)"/;
const HOLDERS = [
  'resourcespans',
  'batches',
  'scopespans',
  'instrumentationlibraryspans',
  'spans',
  'data',
  'trace',
  'traces',
];
const FAILED = /^(?:2|(?:STATUS_CODE_)?ERROR)$/i;
const NO_MESSAGES =
  "These spans hold no model's messages and no tool call. Have the instrumentation capture the content of messages.";

function spansIn(value: Value): Value[] {
  if (value.type === 'list') return value.items.flatMap(spansIn);
  const isSpan =
    idOf(value, 'span').exists &&
    idOf(value, 'trace').exists &&
    value.named(['attributes', 'tags', 'starttime', 'starttimeunixnano']).exists;
  return isSpan ? [value] : value.fieldsNamed(HOLDERS).flatMap((field) => spansIn(field.value));
}

function idOf(span: Value, of: 'span' | 'trace'): Value {
  return span.named([`${of}id`, `context${of}id`]).or(span.at('context').named([`${of}id`]));
}

function operationOf(span: Value, byId: ReadonlyMap<string | undefined, Value>): Timed | undefined {
  const own = span.firstOf('attributes', 'tags').or(span);
  const attributes = new Attributes(...eventsOf(span).map((event) => event.at('attributes')), own);
  let operation: Operation | undefined;
  // A span may follow two conventions, and hold the messages by only one.
  for (const read of CONVENTIONS)
    if (!operation || (operation.kind === 'model' && operation.output.length === 0))
      operation = read(span, attributes) ?? operation;
  if (!operation) return undefined;
  const status = span.at('status');
  const code = status
    .named(['code', 'statuscode'])
    .or(span.at('status_code'))
    .or(attributes.get('otel.status_code'))
    .or(status);
  const reasons = [
    status.firstOf('message', 'description'),
    span.at('status_message'),
    attributes.get('exception.message', 'error.type'),
  ];
  const start = timeOf(span.named(['starttimeunixnano', 'starttime'])) ?? 0n;
  const parent = span.named(['parentspanid', 'parentid']).text;
  return {
    ...operation,
    source: span,
    start,
    end: timeOf(span.named(['endtimeunixnano', 'endtime'])) ?? start + (timeOf(span.at('duration')) ?? 0n),
    failure: FAILED.test(code.text ?? '') ? (reasons.find(({ text }) => text) ?? code) : undefined,
    lacksParent: Boolean(parent) && !byId.has(parent),
  };
}
