import { createHash } from 'node:crypto';
import type { Verdict } from '../../core/maths/answers/outcome';
import type {
  CreditReport,
  CreditTree,
  GroupCredit,
  ListedGroup,
  PreferencePair,
  TraceCredit,
} from '../../protocol/credit';
import type { Failure } from '../../protocol/report';
import { ProblemCredit } from './problem-credit';
import { isMixed, totalsText } from './totals';
import type { Run } from './tree';
import { contextByStep } from '../../core/trace/events';
import { groupKey, plainText } from '../../core/trace/identity';
import { groupBy } from '../../core/text/group-by';
import { sourceSpan } from '../../core/text/passage';
import { runOutcomeChecker, traceDigest } from '../../analysis/examine';
import type { Analysis } from '../../analysis/analysis';
import type { Files } from '../../analysis/input';
import type { CheckOptions } from '../../analysis/job';
import { failureOn, type ReadTrace } from '../../analysis/read';

interface Sample extends Run {
  readonly problem: string | null;
  readonly key: string;
}

export async function creditFiles(analysis: Analysis, files: Files, options: CheckOptions): Promise<Credit> {
  const samples: Sample[] = [];
  const problems: Failure[] = [];
  for await (const item of analysis.traces(files, options)) {
    if ('problem' in item) {
      problems.push(item.problem);
      continue;
    }
    const { verdict, failure } = runOutcomeChecker(item.trace);
    if (failure !== null) problems.push(failureOn(item, failure));
    samples.push(sampleOf(item, verdict));
  }
  return new Credit(samples, problems);
}

/** Step values from the outcomes of sibling samples. No check or scorer has a part in them. */
export class Credit {
  readonly problems: readonly Failure[];
  readonly #samples: readonly Sample[];
  readonly #credits: ProblemCredit[] = [];
  readonly #groupOf = new Map<string, number>();
  readonly #keys: string[] = [];

  constructor(samples: readonly Sample[], problems: readonly Failure[]) {
    this.problems = problems;
    this.#samples = samples;
    for (const [key, runs] of groupBy(samples, (sample) => sample.key)) {
      this.#groupOf.set(key, this.#credits.length);
      this.#credits.push(new ProblemCredit(runs[0]?.problem ?? null, runs));
      // Without a problem's text, the samples may be grouped by their record's place.
      this.#keys.push(runs[0]?.problem === null ? runs[0].place.digest : key);
    }
  }

  /** One for each problem, in the order of their first samples. */
  get groups(): GroupCredit[] {
    return this.#credits.map(({ group }) => group);
  }

  /** One line for people. */
  get totals(): string {
    return totalsText(this.groups);
  }

  /** The groups with the surest forks, then those with right and wrong runs, then the rest. */
  mostTelling(limit = Infinity): ListedGroup[] {
    const rank = (group: GroupCredit): number => group.fork?.pValue ?? (isMixed(group) ? 2 : 3);
    const listed = this.groups.map((group, index) => ({ ...group, index, key: this.#keys[index] ?? '' }));
    return listed.sort((a, b) => rank(a) - rank(b)).slice(0, limit);
  }

  *traces(): Generator<TraceCredit> {
    for (const sample of this.#samples) {
      const group = this.#groupOf.get(sample.key) ?? -1;
      yield this.#creditAt(group).creditOf(sample, group);
    }
  }

  tree(group: number): CreditTree {
    return this.#creditAt(group).drawn();
  }

  /** Each side of a pair rests on at least `minCount` runs. */
  *pairs(minCount = 1): Generator<PreferencePair> {
    for (const credit of this.#credits) yield* credit.pairs(minCount);
  }

  toJSON(): CreditReport {
    return { schema: 1, traces: [...this.traces()], groups: this.groups, problems: this.problems };
  }

  #creditAt(group: number): ProblemCredit {
    const credit = this.#credits[group];
    if (!credit) throw new RangeError(`There is no group ${group}.`);
    return credit;
  }
}

function sampleOf({ job: { name: file }, trace, rangeOf }: ReadTrace, verdict: Verdict): Sample {
  const { outcome, answer, reference } = verdict;
  const { id, hasOwnId, place, metadata } = trace;
  const problem = trace.problem?.text ?? null;
  const seen = contextByStep(trace);
  // A step is worth something else after another passage, turn or system prompt.
  const given = seen(0).map(({ role, text }) => [role, plainText(text)]);
  const asked = [groupKey({ file, id, hasOwnId, place, problem }), given];
  return {
    problem,
    key: createHash('sha1').update(JSON.stringify(asked)).digest('base64'),
    place: { file, id, place, digest: traceDigest(trace, verdict) },
    prompt: [...seen(0).map(({ text }) => text), problem ?? ''],
    steps: trace.steps.map((step, index) => ({
      text: step.text,
      seen:
        index === 0
          ? ''
          : seen(index)
              .map(({ text }) => text)
              .join('\n\n'),
      range: rangeOf(sourceSpan(step)),
    })),
    answer: answer?.text ?? null,
    outcome,
    isGradable: reference !== null || metadata.grade !== null,
    tree: metadata.isLeaf ? `${place.record} ${file}` : null,
  };
}
