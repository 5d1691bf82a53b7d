import {
  Engine,
  openAiBackend,
  type CriticOptions,
  type CritiquedTrace,
} from '../../server/src/adapters/library/index';
import { fakeScorer } from '../service/fake-scorer';
import { useScratch } from '../support/scratch';
import {
  faulting,
  SCRIPTED_MODEL,
  startScriptedJudge,
  type Script,
  type ScriptedJudge,
} from '../support/scripted-judge';

/** Step 2 is wrong in a way that no check can prove. */
export const PROBLEM = 'Ada has 12 pears and gives 5 of them to Ben. How many pears does Ada have now?';
export const STEPS = [
  'Ada starts with 12 pears.',
  'Giving pears away adds them, so 12 + 5 = 17.',
  'Ada has 17 pears.',
];
export const REWRITE = 'Giving pears away removes them, so 12 - 5 = 7.';
export const FAULT = {
  quote: 'adds them',
  reason: '"adds them" is backwards: a gift leaves Ada with fewer.',
  directive: 'Subtract the pears that are given away.',
  rewrite: REWRITE,
};

/** For a test that needs a call for each step. */
export const STEPWISE = { method: 'stepwise' } as const;

export function targetOf(steps: readonly string[] = STEPS, more: object = {}) {
  return {
    file: 'run.jsonl',
    text: `${JSON.stringify({ id: 'pears', problem: PROBLEM, steps, ...more })}\n`,
  };
}

/** Each step's verdict, or the kind of its being unjudged. */
export function outcomes({ steps }: CritiquedTrace) {
  return steps.map(({ critique, unjudged }) => critique?.verdict ?? unjudged?.kind);
}

/** Call inside `describe`: each test gets its own server and an empty cache. */
export function useJudge(scoreOf?: (text: string) => number) {
  const scratch = useScratch();
  const engine = new Engine({ model: fakeScorer(scoreOf) });
  let server: ScriptedJudge;
  beforeEach(async () => (server = await startScriptedJudge(faulting())));
  afterEach(() => server.close());
  after(() => engine.dispose());
  return {
    scratch,
    engine,
    get server() {
      return server;
    },
    critic(script: Script, options: CriticOptions & { contextTokens?: number; key?: string } = {}) {
      server.script = script;
      const backend = openAiBackend({ url: server.url, model: SCRIPTED_MODEL, ...options });
      return engine.critic(backend, { cacheFolder: scratch.folder, retryDelayMs: 1, ...options });
    },
  };
}
