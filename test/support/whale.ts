/** A trace whose second step is wrong in a way that no check can see. */
export const WHALE_PROBLEM = 'Does a whale breathe with lungs or with gills?';

export const WHALE_STEPS = [
  'A whale lives in the sea.',
  'Everything in the sea is a fish, so a whale is a fish.',
  'So it breathes as others of its kind do.',
];

export const WHALE_DOCUMENT = `Problem: ${WHALE_PROBLEM}\n\n${WHALE_STEPS.map((step, index) => `${index + 1}. ${step}`).join('\n')}\n\nAnswer: gills\n`;

/** What a scripted judge says of that step. */
export const WHALE_FAULT = {
  analysis: 'Seals and squid live in the sea too, and neither is a fish.',
  quote: 'Everything in the sea is a fish',
  reason: 'Living in the sea does not make an animal a fish.',
  directive: 'Classify the whale by its biology.',
  rewrite: 'A whale is a mammal all the same.',
};
