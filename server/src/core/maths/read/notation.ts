import type { Meaning, TokenKind } from './token';

/** The spellings of each piece of notation, in LaTeX, Unicode and plain text. */
const spellings: Partial<Record<TokenKind, Record<string, string>>> = {
  operator: {
    '+': '+ ＋ \\plus',
    '-': '- − – \\minus',
    '±': '± \\pm +/-',
    '∓': '∓ \\mp',
    '*': '* × · ⋅ ∙ ∗ ✕ \\times \\cdot \\ast \\*',
    '/': '/ ∕ ⁄',
    '÷': '÷ \\div',
    '^': '^',
    _: '_',
    '!': '!',
    '%': '% \\%',
    '°': '° º \\degree',
    mod: '\\mod \\bmod \\pmod',
    choose: '\\choose',
    over: '\\over',
  },
  relation: {
    '=': '= ＝ == \\equal',
    '≈': '≈ ≃ \\approx \\simeq',
    '∣': '∣ \\mid',
    '∤': '∤ \\nmid',
    '≡': '≡ \\equiv',
    '≠': '≠ != \\ne \\neq',
    '<': '< \\lt',
    '>': '> \\gt',
    '≤': '≤ ⩽ <= \\le \\leq \\leqslant',
    '≥': '≥ ⩾ >= \\ge \\geq \\geqslant',
  },
  open: { '(': '(', '[': '[', '{': '{', set: '\\{', '⌊': '⌊ \\lfloor', '⌈': '⌈ \\lceil', '⟨': '⟨ \\langle' },
  close: { ')': ')', ']': ']', '}': '}', set: '\\}', '⌋': '⌋ \\rfloor', '⌉': '⌉ \\rceil', '⟩': '⟩ \\rangle' },
  bar: { '|': '| \\| \\lvert \\rvert \\vert \\lVert \\rVert ‖' },
  comma: { ',': ', ，' },
  command: {
    fraction: '\\frac \\dfrac \\tfrac \\cfrac',
    binomial: '\\binom \\dbinom \\tbinom',
    sqrt: '\\sqrt √',
    cbrt: '∛',
    sum: '\\sum ∑',
    prod: '\\prod ∏',
    pi: '\\pi π',
    infinity: '\\infty ∞',
    angle: '\\angle ∠',
  },
  break: {
    '.': '. 。',
    ';': '; ；',
    '?': '? ？',
    ':': '： —',
    ' ': '\\quad \\qquad ` " “ ” ✓ ✔ ✅ \\checkmark',
    '\n': '\\\\ \\newline',
    '⇒': '⇒ ⟹ ⇔ ⟺ → => -> \\implies \\Rightarrow \\Longrightarrow \\iff \\Leftrightarrow \\Longleftrightarrow \\rightarrow \\therefore ∴',
  },
};

export const notation: ReadonlyMap<string, Meaning> = new Map(
  (Object.entries(spellings) as [TokenKind, Record<string, string>][]).flatMap(([kind, meanings]) =>
    Object.entries(meanings).flatMap(([text, written]) =>
      written.split(' ').map((spelling): [string, Meaning] => [spelling, { kind, text }]),
    ),
  ),
);

const functionAliases = {
  asin: 'arcsin',
  acos: 'arccos',
  atan: 'arctan',
  gcf: 'gcd',
  hcf: 'gcd',
  ceiling: 'ceil',
};

/** By lower-case spelling, with or without a backslash. */
export const functionNames: ReadonlyMap<string, string> = new Map([
  ...wordSet(`sin cos tan cot sec csc arcsin arccos arctan sinh cosh tanh log ln exp sqrt cbrt abs floor ceil gcd lcm
    min max det`).entries(),
  ...Object.entries(functionAliases),
]);

/** Also ordinary words or units, so outside LaTeX they are functions only before a bracket. */
export const wordlikeFunctions = wordSet('sec min max floor ceiling log det exp abs tan cot gcd gcf hcf lcm');

/** Commands that only set space or size. */
export const spacing = wordSet(`left right big Big bigg Bigg bigl bigr Bigl Bigr biggl biggr displaystyle
  textstyle limits allowbreak nonumber notag , ; : ! $`);

/** Commands whose braces hold prose. */
export const textCommands = wordSet('text textbf textit textrm textnormal mbox mathrm operatorname');

/** Commands whose braces only style the maths inside. */
export const styleCommands = wordSet('boxed fbox mathbf boldsymbol bm');

export const greekLetters: ReadonlyMap<string, string> = new Map(
  Object.entries({
    alpha: 'α',
    beta: 'β',
    gamma: 'γ',
    delta: 'δ',
    epsilon: 'ε',
    varepsilon: 'ε',
    zeta: 'ζ',
    eta: 'η',
    theta: 'θ',
    lambda: 'λ',
    mu: 'μ',
    nu: 'ν',
    rho: 'ρ',
    sigma: 'σ',
    tau: 'τ',
    phi: 'φ',
    varphi: 'φ',
    psi: 'ψ',
    omega: 'ω',
    ell: 'ℓ',
  }),
);

/** Any other pair of small letters is a product, such as `xy`. */
export const twoLetterWords =
  wordSet(`am an as at be by do go he if in is it me my no of oh ok on or so to up us we
  vs cm mm km kg mg ml dl lb oz ft yd mi hr sq qt pt pm`);

export function wordSet(words: string): ReadonlySet<string> {
  return new Set(words.trim().split(/\s+/));
}
