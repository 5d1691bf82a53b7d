const EQUATION = /[\d)}] ?(?:[-+*/×÷·^x]|\\times|\\cdot|\\div) ?[\d($\\][^=\n]{0,60}=|\} ?= ?-?\d/;
const AMONG_WORDS = /\d[^=≈\n]{0,20}(?:[-+*/×÷−]|\\(?:times|cdot|div)|\}\{)[^=≈\n]{0,60}(?:=|≈|\\approx)/;

/** An operation between two numbers, and then `=`. It tells reasoning from other text, so it must be seldom wrong. */
export function hasCalculation(text: string): boolean {
  return EQUATION.test(text);
}

/** Also "$4.2 million - $3 million ≈". It excuses figures that no passage gives, so it must seldom miss. */
export function mayCalculate(text: string): boolean {
  return AMONG_WORDS.test(text);
}
