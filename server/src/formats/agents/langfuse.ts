import { groupBy } from '../../core/text/group-by';
import { toolsIn } from '../chat/tools';
import type { Membership } from '../cutting/run-scanner';
import type { Draft } from '../draft';
import { Unreadable } from '../record';
import { ABSENT, type Value } from '../tree/value';
import { decoded } from './decoded';
import { Attributes } from './telemetry/attributes';
import { timeOf, type Operation, type Timed } from './telemetry/operation';
import { documentsOf, inputOf, objectOf, outputOf } from './telemetry/payloads';
import { runOf, traceIdsIn } from './telemetry/run';
import { trialOf } from './trial';

/** A trace with its observations, a page of observations, or one of them. */
export function isLangfuse(value: Value): boolean {
  const trace = value.at('trace');
  return observationsIn(value).length > 0 || (trace.has('id') && trace.has('projectId'));
}

export function langfuseMembership(text: string): Membership {
  return { runs: traceIdsIn(text), isTelling: TELLING.test(text) };
}

export function readLangfuse(file: readonly Value[]): Draft[] {
  const pieces = file.flatMap((value) =>
    value.has('data', 0, 'observations') ? value.at('data').items : value,
  );
  const entries = pieces.flatMap((piece) => {
    const trace = piece.at('trace').or(piece.has('observations') ? piece : ABSENT);
    const observations = observationsIn(piece);
    return (observations.length > 0 ? observations : [ABSENT]).map((observation) => ({ trace, observation }));
  });
  const traces = groupBy(
    entries,
    ({ trace, observation }) => trace.at('id').or(observation.named(['traceid'])).text,
  );
  const drafts = [...traces].flatMap(([id, own]) => {
    const draft = draftOf(
      own[0]?.trace ?? ABSENT,
      own.map(({ observation }) => observation),
    );
    return draft ? { ...draft, id: draft.id ?? id } : [];
  });
  if (drafts.length === 0) throw new Unreadable('This export holds no generation and no tool call.');
  return drafts;
}

const TELLING = /"(?:GENERATION|TOOL|observations)"/;
const TYPE = /^(?:SPAN|GENERATION|EVENT|AGENT|TOOL|CHAIN|RETRIEVER|EVALUATOR|EMBEDDING|GUARDRAIL)$/;

function observationsIn(value: Value): readonly Value[] {
  const listed = value.firstOf('observations', 'data').or(value.at('trace', 'observations')).or(value);
  return listed.oneOrMany.filter(
    (each) => TYPE.test(each.at('type').text ?? '') && each.named(['starttime']).exists,
  );
}

function draftOf(trace: Value, observations: readonly Value[]): Draft | undefined {
  const byId = new Map(observations.map((each) => [each.at('id').text ?? each, each]));
  const operations = [...byId.values()].map((observation) => {
    const parent = observation.named(['parentobservationid']).text;
    return timed(operationOf(observation), observation, Boolean(parent) && !byId.has(parent ?? ''));
  });
  const whole = (): Timed => timed(modelCallOf(trace), trace, false);
  const run = runOf(operations) ?? (trace.has('output') ? runOf([whole()]) : undefined);
  const metadata = decoded(trace.at('metadata'));
  const reward = trace.at('scores').items.find((score) => score.at('name').text?.toLowerCase() === 'reward');
  return (
    run && {
      ...run,
      ...trialOf(metadata.named(['taskid']), metadata.at('trial'), metadata.at('domain')),
      reward: reward?.at('value').number,
    }
  );
}

function timed(operation: Operation, source: Value, lacksParent: boolean): Timed {
  const start = timeOf(source.named(['starttime'])) ?? 0n;
  const level = source.at('level');
  const failure = level.text === 'ERROR' ? source.named(['statusmessage']).or(level) : undefined;
  return {
    ...operation,
    source,
    start,
    end: timeOf(source.named(['endtime'])) ?? start,
    failure,
    lacksParent,
  };
}

function operationOf(observation: Value): Operation {
  const type = observation.at('type').text;
  if (type === 'GENERATION') return modelCallOf(observation);
  if (type === 'RETRIEVER') return { kind: 'retrieval', documents: documentsOf(observation.at('output')) };
  const attributes = attributesOf(observation);
  return {
    kind: 'tool',
    name: attributes.get('gen_ai.tool.name', 'tool.name').or(observation.at('name')).text ?? 'tool',
    callId: attributes.get('gen_ai.tool.call.id').text,
    arguments: observation.at('input'),
    result: observation.at('output'),
    isGuess: type !== 'TOOL',
  };
}

function modelCallOf(generation: Value): Operation {
  const count = (side: string): Value =>
    generation
      .named(['usagedetails', 'usage'])
      .at(side)
      .or(generation.named([`${side}usage`]));
  const [{ input, tools }, output] = [inputOf(generation.at('input')), generation.at('output')];
  return {
    kind: 'model',
    input,
    // A response of OpenAI's repeats the tools that it was offered.
    tools: tools ?? toolsIn(decoded(output)),
    output: outputOf(output),
    model: generation.at('model').text,
    usage: objectOf(
      { input_tokens: count('input'), output_tokens: count('output'), total_tokens: count('total') },
      generation,
    ),
    finishReason: output.oneOrMany[0]?.at('finish_reason').text,
  };
}

function attributesOf(observation: Value): Attributes {
  return new Attributes(decoded(decoded(observation.at('metadata')).at('attributes')));
}
