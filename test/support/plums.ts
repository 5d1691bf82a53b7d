/** One problem, solved rightly and with a slip in step 2 that step 3 and the answer build on. */
export const PROBLEM = 'A box holds 7 rows of 12 plums. 5 are eaten. How many are left?';

export const SOUND_STEPS = [
  'There are 7 rows of 12 plums.',
  'That is 7 * 12 = 84 plums.',
  'Eating 5 leaves 84 - 5 = 79.',
];
export const SLIPPED_STEPS = [
  'There are 7 rows of 12 plums.',
  'That is 7 * 12 = 88 plums.',
  'Eating 5 leaves 88 - 5 = 83.',
];

export const SOUND_DOCUMENT = documentOf(SOUND_STEPS, '79');
export const SLIPPED_DOCUMENT = documentOf(SLIPPED_STEPS, '83');

export function recordOf(id: string, steps: readonly string[], more: object = {}): string {
  return JSON.stringify({ id, problem: PROBLEM, steps, ...more });
}

function documentOf(steps: readonly string[], answer: string): string {
  const list = steps.map((step, index) => `${index + 1}. ${step}`).join('\n');
  return `Problem: ${PROBLEM}\n\n${list}\n\nAnswer: ${answer}\nReference: 79\n`;
}
