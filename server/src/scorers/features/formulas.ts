import { columnsOf, count, type FeatureSet, type TokenisedTrace } from './feature-set';
import { isMaths, type Token } from './tokens';

const RELATIONS = new Set(['=', '≈', '≡', '<', '>', '≤', '≥']);
const OPERATORS = new Set(['+', '-', '*', '/', '^', '√', '!', '\\binom']);
/** A formula is compared with this many of those before it. */
const RECENT = 6;

/** What each formula does: setting a problem up and asserting values go wrong more often than rewriting. */
export function formulaFeatures({ problem, steps }: TokenisedTrace): FeatureSet {
  const givens = formulasOf(problem);
  const written = new Set(givens.map(textOf));
  const variables = new Set(problem.flatMap(({ kind, text }) => (kind === 'variable' ? [text] : [])));
  let recent = givens.slice(-RECENT).map(atomsOf);
  const rows = steps.map((tokens) => {
    const row: Record<string, number> = {};
    const add = (key: string, amount = 1): void => void (row[key] = (row[key] ?? 0) + amount);
    for (const formula of formulasOf(tokens)) {
      const text = textOf(formula);
      const atoms = atomsOf(formula);
      const kind = written.has(text) ? 'repeated' : kindOf(formula, atoms, recent);
      add(kind);
      if (kind === 'setUp' || kind === 'rewritten') add(`${kind}Length`, formula.length);
      written.add(text);
      if (kind !== 'mentioned') recent = [...recent.slice(1 - RECENT), atoms];
    }
    for (const { kind, text } of tokens) {
      if (kind === 'variable' && !variables.has(text)) add('newVariables');
      if (kind === 'variable') variables.add(text);
    }
    return row;
  });
  return { columns: columnsOf('formula', rows), clues: [] };
}

function kindOf(
  formula: readonly Token[],
  atoms: ReadonlySet<string>,
  recent: readonly ReadonlySet<string>[],
): string {
  const operates = formula.some(({ text }) => OPERATORS.has(text));
  if (!formula.some(({ text }) => RELATIONS.has(text))) return operates ? 'expression' : 'mentioned';
  if (!operates) return formula.some(({ text }) => text === '=') ? 'assigned' : 'bounded';
  if (!formula.some(({ kind }) => kind === 'variable')) return 'calculated';
  const resembles = (earlier: ReadonlySet<string>): boolean =>
    2 * count(atoms, (atom) => earlier.has(atom)) >= Math.max(atoms.size, earlier.size / 2) + 1;
  return recent.some(resembles) ? 'rewritten' : 'setUp';
}

/** The unbroken runs of maths. */
function formulasOf(tokens: readonly Token[]): Token[][] {
  const formulas: Token[][] = [[]];
  for (const token of tokens) {
    if (isMaths(token)) formulas.at(-1)?.push(token);
    else if (formulas.at(-1)?.length) formulas.push([]);
  }
  return formulas.filter((formula) => formula.length > 1);
}

function atomsOf(formula: readonly Token[]): Set<string> {
  return new Set(formula.flatMap(({ kind, text }) => (kind === 'symbol' ? [] : [text])));
}

function textOf(formula: readonly Token[]): string {
  return formula.map(({ text }) => text).join(' ');
}
