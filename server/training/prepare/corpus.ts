import path from 'node:path';
import { groupBy } from '../../src/core/text/group-by';
import { readJsonLines } from '../data-files';
import { exampleOf, inParagraphs, unfinished, type Example } from './example';
import { draw, problemKey, type Row } from './row';

interface Source {
  readonly file: string;
  readonly stratum: string;
  /** At most this many wrong and right solutions for each problem: more of one problem teach little. */
  readonly wrong?: number;
  readonly right?: number;
  readonly takes?: (row: Row) => boolean;
}

const isMathsExam = ({ source }: Row): boolean => source === 'mr-ben/math';

const SOURCES: readonly Source[] = [
  { file: 'bon-math500-qwen25-7b', stratum: 'teacher-math', wrong: 16, right: 8 },
  { file: 'bon-gsm8k-qwen25-7b', stratum: 'teacher-gsm8k', wrong: 12, right: 3 },
  { file: 'zeroeval-math-l5', stratum: 'outcome-math', wrong: 13, right: 9 },
  { file: 'zeroeval-gsm8k', stratum: 'outcome-gsm8k', wrong: 7, right: 3 },
  { file: 'mr-gsm8k', stratum: 'human-gsm8k' },
  { file: 'mr-ben', stratum: 'human-math', takes: isMathsExam },
  { file: 'parc', stratum: 'model-labelled', takes: ({ source }) => !source.endsWith('perturbed') },
  { file: 'prm800k-phase1-train', stratum: 'prm800k', wrong: 1, right: 1, takes: ({ partial }) => !partial },
  { file: 'think-and-modern-samples', stratum: 'thinking', right: 2, takes: ({ think }) => think === true },
  { file: 'mr-ben', stratum: 'science', takes: (row) => !isMathsExam(row) },
  { file: 'bigbench-mistake', stratum: 'arithmetic', takes: ({ source }) => source.endsWith('arithmetic') },
];

const KEEPS_ITS_STEPS = new Set(['thinking', 'science', 'arithmetic']);
const UNFINISHED_SHARE = 0.15;
const MAX_BRANCH_STEPS = 30;
const LONG_TRACE = 40;

export interface Corpus {
  readonly examples: readonly Example[];
  /** Every solution with a graded answer, by problem. */
  readonly graded: ReadonlyMap<string, readonly Row[]>;
}

export function readCorpus(folder: string): Corpus {
  const names = new Set(SOURCES.map(({ file }) => file));
  const files = new Map([...names].map((name) => [name, readRows(folder, name)]));
  const whole = SOURCES.flatMap((source) => examplesFrom(source, files.get(source.file) ?? []));
  const cut = whole
    .filter(({ firstError, teacher }) => firstError !== null || teacher !== null)
    .filter(({ id }) => draw(`${id} unfinished`) < UNFINISHED_SHARE);
  const graded = [...files.values()].flat().filter((row) => row.final_answer_correct !== null && !row.think);
  return {
    examples: [...whole, ...cut.map(unfinished), ...branchesFrom(files.get('prm800k-phase1-train') ?? [])],
    graded: groupBy(graded, problemKey),
  };
}

function readRows(folder: string, name: string): Row[] {
  const rows = readJsonLines<Row>(path.join(folder, `${name}.jsonl.gz`));
  return rows.filter(({ steps }) => steps.length > 0 && steps.every((step) => step.trim() !== ''));
}

function examplesFrom(source: Source, rows: readonly Row[]): Example[] {
  const { stratum, wrong = Infinity, right = Infinity, takes = (): boolean => true } = source;
  return [...groupBy(rows.filter(takes), problemKey).values()]
    .flatMap((solutions) => {
      const ranked = solutions.map((row) => ({ row, rank: rankOf(row) })).sort((a, b) => a.rank - b.rank);
      const withVerdict = (verdict: boolean): Row[] =>
        ranked.flatMap(({ row }) => (isRight(row) === verdict ? [row] : []));
      const isRare = ({ steps }: Row): boolean => stratum === 'thinking' && steps.length >= LONG_TRACE;
      return [
        ...withVerdict(false).slice(0, wrong),
        ...withVerdict(true).filter((row, at) => at < right || isRare(row)),
      ];
    })
    .map((row) => exampleOf(row, stratum))
    .map((example) => (KEEPS_ITS_STEPS.has(stratum) ? example : inParagraphs(example)));
}

/** A random order that puts last the solutions of one or two steps, which cannot show where an error lies. */
function rankOf({ id, steps }: Row): number {
  return draw(id) + Number(steps.length < 3);
}

function isRight(row: Row): boolean | null {
  return row.first_error === null ? row.final_answer_correct : row.first_error < 0;
}

/** PRM800K's alternatives for one next step, where some are right and some wrong. Each counts once. */
function branchesFrom(rows: readonly Row[]): Example[] {
  const rated = rows.filter(
    ({ steps, step_labels }) => steps.length <= MAX_BRANCH_STEPS && step_labels?.at(-1),
  );
  const points = groupBy(rated, ({ problem, steps }) => [problem, ...steps.slice(0, -1)].join('\n'));
  return [...points.values()].flatMap((alternatives) => {
    const distinct = [...new Map(alternatives.map((row) => [row.steps.at(-1), row])).values()];
    if (new Set(distinct.map(isRight)).size < 2) return [];
    return distinct.map((row) => ({ ...exampleOf(row, 'branches'), branchPoint: distinct[0]?.id ?? null }));
  });
}
