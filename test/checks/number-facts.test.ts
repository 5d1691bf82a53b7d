import assert from 'node:assert/strict';
import fc from 'fast-check';
import { gatherEvidence } from '../../server/src/core/checks/evidence';
import { reasoningOf } from '../support/reasoning';
import { testRule } from '../support/rule-cases';

describe('false-number-fact', () => {
  testRule('false-number-fact', {
    wrong: [
      ['91 is prime.', '91 is not prime: it is 7 × 13.'],
      ['Since $97$ is not a prime number, skip it.', '97 is prime.'],
      ['So 1,001 is even.', '1001 is odd.'],
      ['Thus 50 is a perfect square.', '50 is not a perfect square: it lies between 7² and 8².'],
      ['But 16 is divisible by 7.', '16 is not divisible by 7: the remainder is 2.'],
      ['Now 3 does not divide 51.', '51 is divisible by 3: it is 3 × 17.'],
      ['14 and 21 are coprime.', '14 and 21 share the factor 7.'],
      ['The divisors of 18 are 1, 2, 3, 9, and 18.', 'The divisors of 18 are 1, 2, 3, 6, 9, 18.'],
      ['So 3 * 19 = 57, which is prime.', '57 is not prime: it is 3 × 19.'],
      ['Both 24 and 1199 are divisible by 3.', '1199 is not divisible by 3: the remainder is 2.'],
      ['Since 45 is less than 40, stop.', '45 is greater than 40.'],
      ['The prime factorization of 180 is 2^2 * 5 * 9.', 'The prime factorization of 180 is 2^2 * 3^2 * 5.'],
      ['36 has 8 divisors.', '36 has 9 divisors.'],
      ['The remainder when 100 is divided by 7 is 3.', 'The remainder when 100 is divided by 7 is 2.'],
      ['The sum of the digits of 987 is 23.', 'The sum of the digits of 987 is 24.'],
      ['The least common multiple of 6 and 8 is 48.', 'The least common multiple of 6 and 8 is 24.'],
    ],
    quiet: [
      'So n + 4 is prime.',
      'The exponent of 3 is even.',
      'The sum of 3 and 5 is even.',
      'Check whether 91 is prime.',
      '12 is divisible by 5 - 1.',
      'The factors of 12 are 3 and 4.',
      'The divisors of 18 are 1, 2, 3, ...',
      'The product of the GCD and LCM of 6 and 8 is 48.',
    ],
  });

  it('reports a statement about divisibility exactly when it is false', () => {
    fc.assert(
      fc.property(
        fc.integer({ min: 1, max: 5000 }),
        fc.integer({ min: 1, max: 9 }),
        fc.boolean(),
        (n, m, isDenied) => {
          const { findings } = gatherEvidence(
            reasoningOf(null, [`So ${n} is ${isDenied ? 'not ' : ''}a multiple of ${m}.`]),
          );
          assert.equal(findings.length, Number((n % m === 0) === isDenied));
        },
      ),
      { seed: 1 },
    );
  });
});

describe('wrong-digits', () => {
  testRule('wrong-digits', {
    wrong: [
      ['So 10,240 has 4 digits.', 'So 10,240 has 5 digits.'],
      ['The units digit of $7^{2022}$ is 3.', 'The units digit of $7^{2022}$ is 9.'],
      ['The sum of the digits of 1447 is 1 + 4 + 7 = 12.', 'The digits of 1447 are 1, 4, 4, 7.'],
      ['So 2.46 rounded to the nearest tenth is 2.4.', 'So 2.46 rounded to the nearest tenth is 2.5.'],
    ],
    quiet: [
      'Rounding 2.5 to the nearest integer gives 2.',
      'The sum of the digits of 104 is 4 + 1 = 5.',
      'So 100 has 2 digits that are zero.',
    ],
  });
});

describe('false-number-fact on fractions', () => {
  testRule('false-number-fact', {
    wrong: [
      [
        String.raw`The fraction \(\frac{411}{333}\) is already in its simplest form.`,
        '411 and 333 share the factor 3.',
      ],
      ['So 14/21 cannot be reduced further.', '14 and 21 share the factor 7.'],
      [
        'The prime factorization of $K = 84$ is 2^2 * 3 * 5.',
        'The prime factorization of $K = 84$ is 2^2 * 3 * 7.',
      ],
    ],
    quiet: ['So 14/27 is in lowest terms.', '12 and 18 share no other common factors.'],
  });
});

describe('wrong-base', () => {
  testRule('wrong-base', {
    wrong: [
      ['So, in base 3, 87 can be written as 10000.', 'So, in base 3, 87 can be written as 10020.'],
      ['The binary representation of 41 is $101011_2$.', 'The binary representation of 41 is $101001_2$.'],
      ['Converting 100 to base 8 gives 154.', 'Converting 100 to base 8 gives 144.'],
    ],
    quiet: [
      '101 in base 2 is 5.',
      'In base 3, 210 is 21.',
      '5 in binary is 00101.',
      'The digit 7 in base 8 is 111 in binary.',
    ],
  });
});

describe('wrong-range', () => {
  testRule('wrong-range', {
    wrong: [
      ['The smallest 3-digit number divisible by 33 is 102.', '102 is not a multiple of 33.'],
      ['The largest two-digit prime is 89.', 'The largest two-digit prime is 97.'],
      [
        'The smallest multiple of 7 greater than 100 is 112.',
        'The smallest multiple of 7 greater than 100 is 105.',
      ],
      ['The perfect squares less than 50 are 1, 4, 9, 25, 36, and 49.', '16 is a perfect square too.'],
    ],
    quiet: [
      'The largest prime less than 97 is 97.',
      'The largest prime less than 97 is 89.',
      'The primes less than 20 are 3, 5, 7, 11, 13, 17, 19.',
      'The multiples of 3 up to 30 are 3, 6, 9, ..., 30.',
      'The sum of the primes less than 10 is 17.',
    ],
  });
});

describe('facts in passing', () => {
  testRule('false-number-fact', {
    wrong: [
      ['Adding 1 we get 91, which is prime.', '91 is not prime: it is 7 × 13.'],
      ['- 24 (divisible by 4)\n- 42 (divisible by 4)', '42 is not divisible by 4: the remainder is 2.'],
      ['List the proper divisors of 12: 1, 2, 4, 6.', 'List the proper divisors of 12: 1, 2, 3, 4, 6.'],
    ],
    quiet: ['The factors are 14 and 3 (prime).', 'The squares among the divisors of 36 are 1, 4, 9, 36.'],
  });
});

describe('the length of a list', () => {
  testRule('wrong-count', {
    wrong: [
      [
        'The values are 2, 3, 5, 7, and 11. There are 6 such values.',
        'The values are 2, 3, 5, 7, and 11. There are 5 such values.',
      ],
      [
        'There are 5 pairs: (1, 8), (2, 4), (4, 2), (8, 1).',
        'There are 4 pairs: (1, 8), (2, 4), (4, 2), (8, 1).',
      ],
    ],
    quiet: [
      'The numbers are 2, 3, 5, 7, 8. There are 4 primes.',
      'The values are 1, 2, 2, 3, 4. There are 4 distinct values.',
      'The pairs are (1, 8), (2, 4), (3, 3), (5, 6). There are 8 solutions.',
    ],
  });
});

describe('modular facts in words', () => {
  testRule('false-number-fact', {
    wrong: [
      ['The inverse of 7 modulo 50 is 29.', 'The inverse of 7 modulo 50 is 43.'],
      ['The order of $2$ modulo $7$ is $6$.', 'The order of $2$ modulo $7$ is $3$.'],
      ['The quadratic residues modulo 7 are 0, 1, 2, 3, and 4.', 'No square leaves 3 when divided by 7.'],
      ['The cubes modulo 7 are 0 and 1.', '3^3 leaves 6 when divided by 7, which is not listed.'],
      [
        'The remainder when $2^{100}$ is divided by 7 is 4.',
        'The remainder when $2^{100}$ is divided by 7 is 2.',
      ],
      ['By the totient, φ(12) = 6.', 'By the totient, φ(12) = 4.'],
      ['2^4 - 1 = 15, prime.', '15 is not prime: it is 3 × 5.'],
      ['So 11, 13, and 21 are all prime.', '21 is not prime: it is 3 × 7.'],
      ['The number of divisors of 36 is 8.', 'The number of divisors of 36 is 9.'],
    ],
    quiet: [
      'The inverse of 7 modulo 50 is -7.',
      'The squares modulo 8 are 0, 1, and 4.',
      'Since 127 and 81 are prime numbers, it is in its simplest form.',
      'The angle is φ(12) = 6.',
      'The exponents of 2 and 9 are both prime.',
    ],
  });
});
