export const PASSAGES = [
  'The Harlow bridge opened in March 1932 after eight years of work. It was designed by Marian Okafor. The bridge is not open to lorries.',
  'Tolls rose by 4.2% last year. Revenue from tolls was $120 million in 2022 and $150 million in 2023. About 1,234,000 cars cross it every month.',
  'The river below is home to otters, herons and trout. Fishing is allowed from the east bank.',
];

export function answerRecord(steps: readonly string[], more: object = {}) {
  return { problem: 'What is known of the Harlow bridge?', contexts: PASSAGES, steps, ...more };
}
