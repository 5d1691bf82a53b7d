import { testRule } from '../support/rule-cases';

describe('wrong-count', () => {
  testRule('wrong-count', {
    wrong: [
      ['"cranberry" has 8 letters.', '"cranberry" has 9 letters.'],
      ['The word banana is a five-letter word.', 'The word banana is a 6-letter word.'],
      [`There are **2** r's in "strawberry".`, `There are **3** r's in "strawberry".`],
      [
        'The letter "s" appears 3 times in the word "Mississippi".',
        'The letter "s" appears 4 times in the word "Mississippi".',
      ],
      ['“Rhubarb” contains 3 vowels.', '“Rhubarb” contains 2 vowels.'],
      ['"The owl left at dusk" has 4 words.', '"The owl left at dusk" has 5 words.'],
    ],
    quiet: [
      '"banana" has 3 distinct letters.',
      '"banana" has 2 letters that repeat.',
      'The word must have 5 letters.',
      'Maybe "cranberry" has 8 letters.',
      '"Winter Notes" has 4000 words.',
    ],
  });
  testRule('wrong-count', {
    problem: "How many r's are in strawberry?",
    wrong: [
      ['The answer is 2.', 'The answer is 3.'],
      [`So strawberry has 2 r's.`, `So strawberry has 3 r's.`],
    ],
  });
  testRule('wrong-count', {
    problem: 'How many words are in "the owl left at dusk"?',
    wrong: [['Answer: 4', 'Answer: 5']],
  });
  testRule('wrong-count', { problem: 'How many letters are in Greek?', quiet: ['The answer is 24.'] });
});

describe('wrong-letter', () => {
  testRule('wrong-letter', {
    wrong: [
      ['The third letter of "maple" is "l".', 'The third letter of "maple" is "p".'],
      ['"birch" ends with "c".', '"birch" ends with "h".'],
      ['M is the 12th letter of the alphabet.', 'M is the thirteenth letter of the alphabet.'],
      ['"berry" is spelled b-e-r-y.', '"berry" is spelled b-e-r-r-y.'],
    ],
    quiet: [
      'The first letter of "elm" is a vowel.',
      '"elm" starts with a vowel.',
      '"stop": p-o-t-s',
      'The pair "a": "b".',
    ],
  });
});

describe('wrong-order', () => {
  testRule('wrong-order', {
    problem: 'Sort these words alphabetically: plum pear fig peach lime',
    wrong: [
      ['"pear" comes before "peach".', '"pear" comes after "peach".'],
      ['In alphabetical order: pear, peach, and plum.', 'In alphabetical order: peach, pear, and plum.'],
      ['Pear comes before peach.', 'Pear comes after peach.'],
      ['The answer is fig lime pear peach plum', 'The answer is fig lime peach pear plum'],
    ],
    quiet: ['"peach" comes before "pear".', 'In alphabetical order: fig, lime, peach.'],
  });
  testRule('wrong-order', {
    problem: 'Sort in reverse alphabetical order: fig, lime',
    quiet: ['"lime" comes before "fig".'],
  });
  testRule('wrong-order', { problem: 'Order the meals.', quiet: ['"lunch" comes before "dinner".'] });
});
