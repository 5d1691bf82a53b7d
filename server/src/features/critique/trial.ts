import type { TraceTarget } from '../../analysis/target';
import type { CritiquedTrace, Trial } from '../../protocol/critique';

const PROBLEM =
  'A ferry has 60 seats. In the morning, three quarters of them are taken. In the evening it carries 10 fewer passengers than in the morning. How many passengers does it carry on the two trips together?';
const STEPS = [
  'In the morning it carries 60 * 3 / 4 = 45 passengers.',
  'In the evening it carries 45 + 10 = 55 passengers.',
  'Together that makes 45 + 55 = 100 passengers.',
];
const [SOUND, SLIPPED] = [0, 1];
const SLIP = 'The problem says "10 fewer passengers", and step 2 adds 10.';

/** Every calculation in it is true. A judge is told what the checks prove, so it has to find this slip by itself. */
export const TRIAL_TRACE: TraceTarget = {
  file: 'trial.jsonl',
  text: JSON.stringify({ problem: PROBLEM, steps: STEPS }),
};

/** The last step only builds on the slip, so any verdict on it will do. */
export function gradeTrial({ steps }: CritiquedTrace, seconds: number): Trial {
  const [sound, slipped] = [steps[SOUND], steps[SLIPPED]];
  if (sound?.critique?.verdict === 'incorrect')
    return { outcome: 'missed', message: `It blamed step 1 of a built-in trace, which is sound. ${SLIP}` };
  if (slipped?.critique?.verdict === 'incorrect')
    return {
      outcome: 'found',
      message: `It found the slip in a built-in trace, in ${seconds.toFixed(1)} s.`,
    };
  if (slipped?.critique)
    return { outcome: 'missed', message: `It missed the slip in a built-in trace. ${SLIP}` };
  return { outcome: 'failed', message: slipped?.unjudged?.cause ?? 'It gave no verdict.' };
}
