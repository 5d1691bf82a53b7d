import { matchesOf } from '../../text/matches';

/** One of a multiple-choice problem's options. */
export interface Option {
  /** In upper case. */
  readonly letter: string;
  readonly text: string;
  /** Where its label starts in the problem. */
  readonly start: number;
}

/** Pattern source for the word before or after an option's letter. */
export const OPTION_WORD =
  '(?:[Oo]ptions?|[Cc]hoices?|[Oo]pci[oó]n|[Oo]pção|[Oo]pzione|[Oo]psi|[Pp]ilihan|[Aa]lternati(?:ve|va|f)|[Вв]ариант|选项|選項|選択肢)';
/** Pattern source for what joins the letters of several chosen options. */
export const AND = String.raw`(?:,? (?:and|und|et|y|e|dan|и) | ?[,;&、，和与及] ?| )`;

const LABEL =
  /(?<=^|\s)(?:\\text(?:bf|rm)? ?\{ ?|\*\*)?(?:\(([A-Ja-j])\)|([A-J])(?:[).:](?=[\s*}\p{Script=Han}])|[．）]))(?: ?\}|\*\*)?/gu;
const LEADING_LETTER = new RegExp(
  String.raw`^(?:(?:${OPTION_WORD}|[Aa]nswer) ?(?:\\?_)?[([]?([A-J])\b[)\]]?|[([]([A-Ja-j])[)\]](?![(^])|([A-J])(?:[).:．](?!\w)|(?=,| [-–(]| ?${OPTION_WORD}))|([A-Ja-j])$)`,
);
const FURTHER_LETTER = new RegExp(String.raw`^,? ?(?:[,/&、和]|and|or) ?${OPTION_WORD}?[ _]?\(?[A-J]\b`);
const WITH_TEXT = /\b([A-J])[.)] (?!and )[^,;]+?(?=(?:[,;]|,? and) [A-J][.)] |$)/g;
const ONLY_LETTERS = new RegExp(`^[A-J](?:${AND}?[A-J])*$`);

/** The options of a problem, which must be lettered from A without a gap. Empty if it has none. */
export function readOptions(problem: string): Option[] {
  // Each style of label makes its own run, so that "C: neither (a) nor (b)" does not start a new list.
  const runs = new Map<string, RegExpExecArray[]>();
  let best: RegExpExecArray[] = [];
  for (const label of matchesOf(LABEL, problem)) {
    const style = label[0].replace(/[A-J]/, 'A').replace(/\([a-j]/, '(a');
    const rank = letterOf(label).charCodeAt(0) - 'A'.charCodeAt(0);
    const run = rank === 0 ? [] : (runs.get(style) ?? []);
    if (rank === run.length) run.push(label);
    runs.set(style, run);
    if (run.length >= Math.max(2, best.length)) best = run;
  }
  return best.map((label, index) => {
    const rest = problem.slice(label.index + label[0].length, best[index + 1]?.index).trim();
    return { letter: letterOf(label), text: (rest.split('\n', 1)[0] ?? '').trim(), start: label.index };
  });
}

/** The problem without its options. */
export function stemOf(problem: string, options: readonly Option[]): string {
  return problem.slice(0, options[0]?.start);
}

/** The option that an answer names, by its letter or by its whole text. */
export function optionNamed(answer: string, options: readonly Option[]): Option | null {
  const written = simplified(answer);
  const byText = options.find((option) => simplified(option.text) === written);
  const letter = letterNamed(answer);
  return options.find((option) => option.letter === letter) ?? byText ?? null;
}

/** The letter of "B", "(b)", "Option B" or "B) Paris"; null for "B or C" and for "A dog". */
export function letterNamed(answer: string): string | null {
  const plain = answer.replace(/\\(?:text|math)[a-z]{0,2}|[{}*$]/g, '').trim();
  const match = LEADING_LETTER.exec(plain);
  if (!match || FURTHER_LETTER.test(plain.slice(match[0].length))) return null;
  return (match[1] ?? match[2] ?? match[3] ?? match[4] ?? '').toUpperCase();
}

/** The letters of "A, C", "(C) and (A)" or "AC", as they come. Null for other text, and for letters that no option has. */
export function lettersNamed(answer: string, options: readonly Option[]): string[] | null {
  const plain = ((answer.match(WITH_TEXT)?.length ?? 0) > 1 ? answer.replace(WITH_TEXT, '$1') : answer)
    .replace(new RegExp(String.raw`${OPTION_WORD} ?|\\?[{}]|[()[\]*]`, 'g'), '')
    .trim();
  const letters = ONLY_LETTERS.test(plain) ? (plain.match(/[A-J]/g) ?? []) : [];
  const areOptions =
    options.length === 0 || letters.every((letter) => options.some((option) => option.letter === letter));
  const isOptionsText = options.some(({ text }) => text === answer);
  return letters.length > 0 && new Set(letters).size === letters.length && areOptions && !isOptionsText
    ? letters
    : null;
}

function simplified(text: string): string {
  return text.toLowerCase().replace(/\\text|[\s{}$*]|\.$/g, '');
}

function letterOf(label: RegExpExecArray): string {
  return (label[1] ?? label[2] ?? '').toUpperCase();
}
