import { testRule } from '../support/rule-cases';

describe('emoji beside a calculation', () => {
  const leads = ['🙂 ', '2. 🙂 ', 'That makes 🙂', 'Great! 🎉🎉 ', '👨‍👩‍👧 ', '👍🏽 ', '🇬🇧 ', '1️⃣ ', '✔️ ', '⚠️ '];
  const slips = [
    ...leads.map((lead) => `${lead}6 * 14 = 86`),
    '🧮 **6 * 14 = 86**',
    '🧮 $6 \\times 14 = 86$',
    '2 * 3 = 6 ➡️ 6 * 14 = 86',
    'So 6 * 14 = 86 👍🏽.',
  ];
  testRule('false-equation', {
    wrong: slips.map((step) => [step, step.replace('86', '84')]),
    quiet: [
      '🍎 + 3 + 1 = 7',
      'So 🍎 - 3 + 1 = 5',
      'Then 🍎(3 + 1) = 8',
      '3 ⭐ 4 + 1 = 20',
      '5 ➕ 3 * 2 = 11',
      '2 * 🍎 + 1 + 1 = 8',
      '6 + 3 = 3🍎',
      'So 🍎 times 3 + 1 = 7',
      '❌ 6 * 14 = 86',
    ],
  });
});
