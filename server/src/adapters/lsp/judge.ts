import { documentInput, inputOf } from '../../analysis/input';
import type { TraceTarget } from '../../analysis/target';
import { describeServer, findServers } from '../../models/chat/chat-servers';
import { listModels } from '../../models/chat/served-models';
import type { CritiquedTrace, CritiqueEvent, Rewrite, Standing } from '../../protocol/critique';
import { isCritiqued, usageText, type JudgeSetup, type VersionedPlace } from '../../protocol/judging';
import { pointsOf } from '../../protocol/marks';
import { nearestIndex } from '../../protocol/positions';
import type { TraceReport } from '../../protocol/report';
import type { Reviews } from './judging/reviews';
import type { Answer, Services } from './requests';
import type { Snapshot } from './snapshot';

interface Subject {
  readonly snapshot: Snapshot;
  readonly trace: TraceReport;
  readonly target: TraceTarget;
  readonly setup: JudgeSetup;
  readonly reviews: Reviews;
}

/** The requests that have a model work on one trace. */
export function answerJudgeRequests(
  answer: Answer,
  { client, judges, checkers, scorers, sessions }: Services,
): void {
  const traceAt = async ({ uri, version, position }: VersionedPlace): Promise<Omit<Subject, 'setup'>> => {
    const snapshot = await sessions.snapshot(uri);
    const reviews = checkers.reviews.get(uri);
    if (!reviews || snapshot?.version !== version) throw new Error('The text has changed. Ask again.');
    const trace = snapshot.report.traces[nearestIndex(snapshot.report.traces, position)];
    if (!trace) throw new Error('There is no trace here.');
    const target = { ...snapshot.source, trace, scorer: await scorers.waiting() };
    return { snapshot, trace, target, reviews };
  };
  const subjectAt = async (place: VersionedPlace): Promise<Subject> => ({
    setup: await judges.requireSetup(),
    ...(await traceAt(place)),
  });
  const publish = async (uri: string): Promise<void> => {
    sessions.recheck(uri);
    await sessions.snapshot(uri);
  };

  answer('steplint/listModels', async ({ endpoint }, signal) =>
    listModels(await client.endpointAt(endpoint), signal),
  );
  answer('steplint/describeServer', async ({ endpoint }, signal) =>
    describeServer(await client.endpointAt(endpoint), signal),
  );
  answer('steplint/findServers', async (_, signal, { sendPart }) => {
    await findServers(sendPart, signal);
  });
  answer('steplint/tryJudge', async (setup, signal, { report }) => {
    const onEvent = (event: CritiqueEvent): void => {
      if (event.kind === 'retry') report('Trying again…');
      if (event.kind === 'text') report('It is writing…');
    };
    const critic = await judges.criticFor(setup, { cacheFolder: null });
    return critic.trial({ method: setup.method, signal, onEvent });
  });

  answer('steplint/estimate', async ({ steps, ...place }) => {
    const { target, setup } = await subjectAt(place);
    const { method, effort } = setup;
    return (await judges.criticFor(setup)).estimate(target, { method, effort, steps });
  });

  answer('steplint/critique', async ({ steps, ...place }, signal, { sendPart }) => {
    const { snapshot, trace, target, setup, reviews } = await subjectAt(place);
    reviews.restore(trace, steps);
    const critic = await judges.criticFor(setup);
    const choices = {
      method: setup.method,
      effort: setup.effort,
      steps,
      dismissed: reviews.dismissedIn(trace),
    };
    const critiqued = await critic.critique(target, { ...choices, signal, onEvent: sendPart });
    reviews.keep(critiqued, snapshot.source, setup);
    if (critic.cacheFailure !== null) client.connection.console.warn(critic.cacheFailure);
    return publish(place.uri);
  });

  answer('steplint/dismiss', async ({ step, ...place }) => {
    const { trace, reviews } = await subjectAt(place);
    reviews.dismiss(trace, step);
    return publish(place.uri);
  });

  answer('steplint/rewrite', async ({ step, extent, ...place }, signal, { sendPart }) => {
    const { target, setup } = await subjectAt(place);
    const order = { step, extent, method: setup.method, signal, onEvent: sendPart };
    const rewrite = await (await judges.criticFor(setup)).rewrite(target, order);
    if ('declined' in rewrite) return rewrite;
    return { uri: place.uri, version: place.version, description: describe(rewrite), edits: rewrite.edits };
  });

  answer('steplint/estimateRollouts', async (params) => {
    const { target } = await traceAt(params);
    return (await judges.criticFor(params.policy)).rollouts.estimate(target, params);
  });
  answer('steplint/rollOut', async (params, signal, { sendPart }) => {
    const { target } = await traceAt(params);
    const onEvent = (event: CritiqueEvent): void => {
      if (event.kind !== 'text') sendPart(event);
    };
    return (await judges.criticFor(params.policy)).rollouts.run(target, { ...params, signal, onEvent });
  });

  answer('steplint/suggestPrompt', async ({ scope, ...place }, signal, { sendPart }) => {
    const { snapshot, trace, setup, reviews } = await subjectAt(place);
    const critic = await judges.criticFor(setup);
    const { file, text, origin = null, ...options } = snapshot.source;
    const isRecord = origin !== null && origin !== file;
    async function* wholeFile(): AsyncGenerator<CritiquedTrace> {
      const input = isRecord ? inputOf(origin) : documentInput(file, text, origin);
      const force = !isRecord && options.force;
      // What the editor shows of a trace leaves out the critiques that the user has set aside.
      const shown = new Map(
        isRecord ? [] : snapshot.report.traces.filter(isCritiqued).map((each) => [placeOf(each), each]),
      );
      for await (const each of critic.knownIn(input, { ...options, force, signal }))
        yield shown.get(placeOf(each)) ?? each;
    }
    const own = async (): Promise<CritiquedTrace> =>
      isCritiqued(trace)
        ? trace
        : critic.known(
            { ...snapshot.source, trace },
            { method: setup.method, dismissed: reviews.dismissedIn(trace) },
          );
    return critic.suggestPrompt(scope === 'trace' ? [await own()] : wholeFile(), {
      signal,
      onEvent: sendPart,
    });
  });
}

function placeOf({ place }: TraceReport): string {
  return `${place.record} ${place.trace}`;
}

function describe({ before, after, usage }: Rewrite): string {
  const standing = ({ summary, score, verdict }: Standing): string =>
    [
      verdict === null ? 'the step is unjudged' : `the judge finds the step ${verdict}`,
      summary,
      ...(score === null ? [] : [`score ${pointsOf(score)}`]),
    ].join(' · ');
  const cost = usage.calls > 0 ? ` (${usageText({ ...usage, cached: 0 })})` : '';
  return `With the rewrite: ${standing(after)}. Before: ${standing(before)}.${cost}`;
}
