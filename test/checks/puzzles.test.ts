import { testRule } from '../support/rule-cases';

describe('wrong-swap', () => {
  testRule('wrong-swap', {
    problem: 'Ines, Omar and Yuki swap drinks.',
    before: ['At first: Ines: tea, Omar: milk, Yuki: juice.'],
    wrong: [
      [
        'Ines and Yuki swap: Ines: juice, Omar: tea, Yuki: milk.',
        'Ines and Yuki swap: Ines: juice, Omar: milk, Yuki: tea.',
      ],
      [
        'Omar trades with Ines, and Omar now has the juice.',
        'Omar trades with Ines, and Omar now has the tea.',
      ],
    ],
    quiet: ['Ines and Yuki swap, then Yuki and Omar swap: Ines: juice, Omar: tea, Yuki: milk.'],
  });
});

describe('wrong-stack', () => {
  testRule('wrong-stack', {
    problem: 'Close the brackets: [ ( ) <',
    before: ['[ ; stack: [', '( ; stack: [ ('],
    wrong: [
      [') ; stack: empty', ') ; stack: ['],
      ['< ; stack: [ ( <', 'Symbol 3 of the input is ")", not "<".'],
      ['The final stack is "[ (".', "Only 2 of the input's 4 symbols have been read."],
    ],
  });
});

describe('wrong-place', () => {
  const roster =
    'There are four runners: Ada, Ben, Cy, and Di. Ben finished second-to-last. Ada finished above Cy. Di finished last.';
  testRule('wrong-place', {
    problem: `${roster} Who won?`,
    wrong: [
      [
        'So from first to last: first can be anyone, then second is Ben.',
        'By the clues, "Ben" is third, not second.',
      ],
    ],
    quiet: ['So from last to first: first is Di, then second is Ben, then third is Cy.'],
  });
  testRule('wrong-place', {
    problem: `${roster} One of these statements is a lie. Who won?`,
    quiet: ['So from first to last: first is Ben.'],
  });
});
