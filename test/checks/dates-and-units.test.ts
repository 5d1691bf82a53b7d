import { testRule } from '../support/rule-cases';

describe('wrong-date', () => {
  testRule('wrong-date', {
    wrong: [
      ['10 days after March 25, 2021 is April 5, 2021.', '10 days after March 25, 2021 is April 4, 2021.'],
      [
        'One day before 1 March 2024 is 28 February 2024.',
        'One day before 1 March 2024 is 29 February 2024.',
      ],
      [
        'Today is 12/30/2019, so a week later is 01/05/2020.',
        'Today is 12/30/2019, so a week later is 01/06/2020.',
      ],
      ['2021-01-31 + 2 days = 2021-02-01', '2021-01-31 + 2 days = 2021-02-02'],
      ['100 days after Monday is Thursday.', '100 days after Monday is Wednesday.'],
      ['July 4, 2021 was a Monday.', 'July 4, 2021 was a Sunday.'],
      ['From May 1 to June 10 is 50 days.', 'From May 1 to June 10 is 40 days.'],
      ['March has 30 days.', 'March has 31 days.'],
      ['February 2024 has 28 days.', 'February 2024 has 29 days.'],
      ['1900 is a leap year.', '1900 is not a leap year.'],
    ],
    quiet: [
      'One day after 01/02/2020 is 02/02/2020.',
      'Two days after February 27 is February 29.',
      '10 days after December 25 is January 4.',
      'One month after January 31, 2021 is March 3, 2021.',
      'From May 1 to May 10 is 10 days.',
      '2 weeks and 3 days after May 1 is May 18.',
    ],
  });
  testRule('wrong-date', {
    problem: 'Suppose 1 July 2021 is a Friday.',
    quiet: ['July 4, 2021 is a Monday.'],
  });
});

describe('wrong-time', () => {
  testRule('wrong-time', {
    wrong: [
      ['50 minutes after 9:25 am is 10:05 am.', '50 minutes after 9:25 am is 10:15 am.'],
      ['11:30 AM + 1 hour 45 minutes = 1:15 AM', '11:30 AM + 1 hour 45 minutes = 1:15 PM'],
      ['Subtracting 3 hours from 17:00 gives 15:00.', 'Subtracting 3 hours from 17:00 gives 14:00.'],
      ['From 10 pm to 6 am is 9 hours.', 'From 10 pm to 6 am is 8 hours.'],
      ['From 9 am to 4 pm is 17 hours.', 'From 9 am to 4 pm is 7 hours.'],
    ],
    quiet: [
      '2 hours after 11:30 is 1:30.',
      '9 am - 5 pm = 8 hours.',
      'From 1:00 to 2:20 is 1.33 hours.',
      'From 1 pm to 3:30 pm is 2 hours and a half.',
    ],
  });
  testRule('wrong-time', {
    problem: 'A flight crosses one time zone.',
    quiet: ['2 hours after 1 pm is 4 pm.'],
  });
});

describe('wrong-conversion', () => {
  testRule('wrong-conversion', {
    wrong: [
      ['1 hour = 100 minutes', '1 hour = 60 minutes'],
      ['So 3 feet is 30 inches.', 'So 3 feet is 36 inches.'],
      ['There are 100 grams in a kilogram.', 'There are 1000 grams in a kilogram.'],
      ['Since 2.5 km = 250 m, we are done.', 'Since 2.5 km = 2500 m, we are done.'],
      ['There are 20 hours in a day.', 'There are 24 hours in a day.'],
      ['2 weeks = 12 days', '2 weeks = 14 days'],
    ],
    quiet: [
      '1 kg is about 2.2 pounds.',
      '100 minutes = 1.67 hours',
      '1 hour 30 minutes = 90 minutes',
      '90 minutes is 1 hour 30 minutes.',
      '2 * 3 hours = 360 minutes',
      'Half an hour is 30 minutes.',
      '1 GB = 1024 MB',
      '1 month is 4 weeks.',
    ],
  });
  testRule('wrong-conversion', {
    problem: 'On a map, an inch stands for ten miles.',
    quiet: ['3 inches = 30 miles'],
  });
  testRule('wrong-conversion', {
    problem: 'Ana works 8 hours a day, 5 days a week.',
    quiet: ['2 weeks = 10 days', '3 days is 24 hours.'],
  });
});

describe('"between"', () => {
  testRule('wrong-time', { quiet: ['The difference between 12:00 PM and 11:40 AM is 20 minutes.'] });
  testRule('wrong-date', { quiet: ['Between May 1 and June 9, there are 31 days in May and 9 in June.'] });
});
