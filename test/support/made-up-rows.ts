import type { Fault, RunProgress, RunRow, StripCell } from '../../server/src/protocol/explorer';
import type { Outcome } from '../../server/src/protocol/report';
import type { Cause } from '../../server/src/protocol/runs';
import type { ExplorerView } from '../../server/src/protocol/pages';

const OUTCOMES: readonly Outcome[] = [
  'correct',
  'incorrect',
  'correct',
  'cut-off',
  'correct',
  'no-answer',
  'correct',
];
const RULES = ['false-equation', 'does-not-follow', 'wrong-count'];
const PROBLEM =
  'A shop has some tiles in stock, takes in several boxes of them on each of three days, and sells a share of what it has each evening. Some are broken on the way and are sent back. How many does it have at the end of the week?';

export const READY: Partial<ExplorerView> = {
  title: 'run.jsonl',
  work: { state: 'working', text: 'Reading…' },
};

/** A scored row. Every fifth has a proved error, and neither the ids nor the scores are in the rows' order. */
export function madeUpRow(index: number): RunRow {
  const stepCount = 4 + (index % 23);
  const scrambled = (index * 7919) % 100_003;
  const step = index % stepCount;
  const fault: Fault | null =
    index % 5 === 0
      ? { source: 'error', kind: RULES[index % 3] ?? '', step, message: `7 * ${index} is not 1.` }
      : null;
  const outcome = OUTCOMES[index % OUTCOMES.length] ?? 'unknown';
  const cause: Cause = {
    title: fault ? `Slips (${fault.kind})` : 'No known cause',
    kind: fault ? 'rule' : 'unknown',
    rule: fault?.kind ?? null,
    step,
    message: fault?.message ?? 'No step is proved wrong.',
    directive: 'Look again.',
  };
  return {
    index,
    key: `digest-${index} 0 `,
    file: '',
    place: { record: index, trace: 0 },
    id: `q${scrambled}`,
    hasOwnId: true,
    problem: `${PROBLEM} (${scrambled})`,
    stepCount,
    characters: 200 + (scrambled % 9000),
    result: {
      outcome,
      disputedGrade: null,
      answer: String(index),
      answerUnit: null,
      scoreNote: null,
      reference: '7',
      score: fault ? 0 : scrambled / 100_003,
      severity: fault && 'error',
      summary: fault ? `first error in step ${step + 1}` : 'no error found',
      strip: Array.from({ length: stepCount }, (_, at): StripCell =>
        fault?.step === at ? ['error', 0] : ['sound', 50 + ((scrambled + at) % 50)],
      ),
      fault,
      suspect: step,
      cause: outcome === 'correct' ? null : cause,
      failures: fault ? [fault] : [],
      label: 'uncertain',
      isJudged: false,
      afterAnswer: (scrambled % 100) / 100,
    },
  };
}

export function updateOf(rows: readonly RunRow[], given: Partial<RunProgress> = {}): Partial<ExplorerView> {
  const progress: RunProgress = {
    state: 'done',
    rowCount: rows.length,
    scoredCount: rows.length,
    fileCount: 1,
    critiques: null,
    passedOver: [],
    problems: [],
    problemCount: 0,
    scorer: 'made-up',
    aggregate: 'calibrated',
    ...given,
  };
  const isOver = progress.state === 'done' || progress.state === 'stopped';
  return { update: { rows, progress }, work: isOver ? { state: 'done' } : READY.work };
}
