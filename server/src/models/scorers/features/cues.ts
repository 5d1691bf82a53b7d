import { phraseFinder, type Phrase } from './lexicon';
import type { ReadTrace, Table } from './table';

export const cuesIn = phraseFinder({
  plan: "let's|need to|we will|we'll|i will|i'll|let me|to solve|to find|to determine|start by|begin by|follow these|step by step|want to|break down",
  define: "let|denote|define|call|represent|represents|let's denote",
  given: "given|we know|the problem states|we are given|according to|we're given|we are told",
  infer: 'so|thus|therefore|hence|consequently',
  imply: 'means|implies|implying|it follows|meaning|indicates|suggests|leads to',
  because: 'since|because|due to',
  answer: 'final answer|the answer|answer is|correct answer|correct choice|solution :|answer :',
  hedge:
    'seems|seem|appears|likely|probably|might|maybe|perhaps|possibly|suggests|suggesting|presumably|guess|typically|usually|reasonable|plausible|may',
  assume:
    'assume|assuming|assumed|assumption|suppose|for simplicity|loss of generality|simplest|special case',
  shortcut:
    'symmetry|symmetric|pattern|similarly|by inspection|trial and error|continuing|and so on|repeats|in general|generalize|observe|notice|observation',
  authority:
    'known|well - known|it can be shown|turns out|known result|known results|standard result|established|literature',
  skip: 'after solving|after simplifying|after some|after simplification|after calculating|after checking|after testing|calculator|numerical|numerically|computational|software|we find that|omitted|tedious|complicated|complexity|cumbersome|detailed|through',
  trouble:
    'mistake|error|incorrect|incorrectly|wrong|oversight|misunderstanding|misinterpretation|miscalculation|misstep|apologize|sorry|re - evaluate|reevaluate|reconsider|recheck|re - examine|revisit|reassess|correct approach|correction|corrected|correctly|typo|discrepancy|inconsistency|inconsistent|make sense|issue',
  impasse:
    "not possible|impossible|contradiction|contradicts|not an integer|not a whole|no solution|no solutions|no real|not valid|not match|doesn't match|none of|not among|not feasible|not satisfy|doesn't work|not work|cannot have|can't have|not one of|not listed",
  settle:
    'closest|nearest|round|rounding|rounded|approximately|approximate|roughly|about|whole number|estimate',
  contrast: 'however|but|although|instead|actually|rather|yet',
  muse: "wait|hmm|okay|alright|alternatively|hold on|i think|let me|let's see",
  check:
    'check|verify|checking|verifying|confirm|confirms|satisfies|satisfied|matches|consistent|holds|works',
  trial: 'try|trying|test|testing|if',
  must: 'must|has to|have to|necessarily|should|requires|required|ensure|ensures',
  only: 'only|unique|exactly|no other|never|always',
  every: 'all|any|every|each|both',
  negation: "not|no|cannot|can't|doesn't|don't|isn't|neither|nor|without",
  able: 'can|could|would',
  cases: 'case|cases|either|or|possibilities|possible|scenario|scenarios|otherwise',
  counting:
    'ways|choices|choose|combinations|arrangements|permutations|count|counting|counted|pairs|outcomes|distinct|arrange|options|overcounting',
  existence: 'there are|there is|total of|gives us|we have',
  chance: 'probability|expected|independent|likely',
  extreme:
    'maximum|minimum|maximize|minimize|maximized|minimized|largest|smallest|greatest|least|optimal|at most|bound|occurs|achieved|equality|worst',
  figure:
    'similar|congruent|parallel|perpendicular|midpoint|tangent|bisector|bisects|isosceles|equilateral|inscribed|diagonal|hypotenuse|right triangle|collinear|cyclic|height|radius|side|angle|angles|vertex|vertices',
  divisibility:
    'divisible|divides|multiple|multiples|prime|primes|factor|factors|divisors|even|odd|remainder|modulo|digit|digits|integer|integers',
  rule: 'formula|theorem|identity|property|properties|law|rule|inequality|definition|principle|recall|fact',
  substitute: 'substitute|substituting|plug|plugging',
  simplify:
    'simplify|simplifying|simplifies|simplified|expand|expanding|combine|combining|rearrange|rearranging|rewrite|factoring|cancel|reduces',
  solve: 'solve|solving|divide|dividing|multiply|multiplying|both sides|isolate',
  calculate: 'calculate|calculating|compute|evaluate|determine|find',
  total: 'total|sum|add|adding|altogether|together|combined',
  remove: 'remaining|left|subtract|subtracting|rest|remain|remains|difference|exclude|excluding|already',
  compare: 'more|less|fewer|than|twice|half|times|as many|as much|double|older|younger|increase|decrease',
  rate: 'per|rate|speed|hour|hours|minutes|day|days|week|weeks|month|year|years',
  sequence: 'first|second|third|next|then|finally|now|after|before',
  consider: 'consider|considering|note that|keep in mind|account for|remember',
  same: 'same|equal|also|equivalent|equally',
});

/** The cues that a hover names, each as the start of a sentence that ends in the step's own words. */
const DESCRIPTIONS: Readonly<Record<string, string>> = {
  hedge: 'It hedges',
  assume: 'It rests on an assumption',
  shortcut: 'It argues from a pattern or a likeness',
  authority: 'It cites a result that it does not show',
  skip: 'It skips the working',
  trouble: 'It speaks of a mistake',
  impasse: 'It runs into an impasse',
  settle: 'It settles for an approximation',
  must: 'It claims a necessity',
  only: 'It rules out other possibilities',
  counting: 'It counts possibilities',
  extreme: 'It makes a claim about an extreme',
  figure: 'It makes a claim about a figure',
  plan: 'It plans',
};

/** What a step's words say that it does. */
export function addCues(table: Table, { steps }: ReadTrace<{ readonly cues: readonly Phrase[] }>): void {
  steps.forEach(({ cues }, step) => {
    for (const { kind, wording } of cues) {
      const column = `cue.${kind}`;
      const description = table.tally(column, step) && DESCRIPTIONS[kind];
      if (description)
        table.clues[step]?.push({ columns: [column], sentence: `${description} ("${wording}").` });
    }
  });
}
