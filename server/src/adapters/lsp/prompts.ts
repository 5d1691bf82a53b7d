import type { CheckOptions } from '../../analysis/job';
import type { CritiqueEvent } from '../../protocol/critique';
import { counted } from '../../protocol/figures';
import { advance, NO_PROGRESS } from '../../protocol/progress';
import type { PromptProgress } from '../../protocol/prompts';
import type { Answer, Reporter, Services } from './requests';
import { filesOf, runOptions } from './runs';
import { fileOf } from './uris';

/** The requests that run a run's problems again on the user's own model. */
export function answerPromptRequests(answer: Answer, services: Services): void {
  const { engine, judges } = services;
  const reading = async (run: string, signal: AbortSignal): Promise<CheckOptions> => ({
    ...(await runOptions(services, run, signal)),
    inBackground: true,
  });

  answer('steplint/runPrompt', async ({ run }, signal) => engine.runs.prompt(await filesOf(run), { signal }));

  answer('steplint/estimateTry', async ({ run, policy, ...choices }, signal) => {
    const { prompts } = await judges.criticFor(policy);
    return prompts.estimateTry(await filesOf(run), { ...choices, ...(await reading(run, signal)) });
  });
  answer('steplint/try', async ({ run, policy: model, target, ...choices }, signal, reporter) => {
    const { prompts } = await judges.criticFor(model);
    const options = { ...choices, ...(await reading(run, signal)), ...following(reporter) };
    const result = await prompts.try(await filesOf(run), { ...options, output: fileOf(target) });
    const { policy, output, only, calls, isCancelled, replays, notes, problems, usage } = result;
    return { policy, output, only, calls, isCancelled, replays, notes, problems, usage };
  });

  answer('steplint/estimateImprove', async ({ run, policy, ...choices }, signal) => {
    const { prompts } = await judges.criticFor(policy);
    return prompts.estimateImprove(await filesOf(run), { ...choices, ...(await reading(run, signal)) });
  });
  answer('steplint/improve', async ({ run, policy, ...choices }, signal, reporter) => {
    const judge = await judges.criticFor(await judges.requireSetup());
    const { prompts } = await judges.criticFor(policy);
    const options = { ...choices, ...(await reading(run, signal)), ...following(reporter) };
    return prompts.improve(await filesOf(run), { ...options, judge });
  });
}

interface Following {
  readonly onProgress: (progress: PromptProgress) => void;
  readonly onEvent: (event: CritiqueEvent) => void;
}

function following({ report }: Reporter): Following {
  return {
    onProgress: ({ stage, done, total }) =>
      report(`${stage}: ${done.toLocaleString('en')} of ${counted(total, 'call')}`, (100 * done) / total),
    onEvent: (event) => event.kind === 'retry' && report(advance(NO_PROGRESS, event).delay ?? ''),
  };
}
