import type { TokenCount } from './chat';
import type { Edit, Failure, Range, StepReport, TraceReport } from './report';
import type { Span, StepLabel } from './vocabulary';

/** Each method, with what it does. */
export const METHODS = {
  auto: 'One call for a trace that fits; else windows, suspects first, up to the first uncorrected error.',
  stepwise: 'Analyses, verifies and judges one step at a time, given those before it.',
  whole: 'Judges every step in one reply.',
  principles: 'Writes weighted principles for the problem, then critiques against them.',
  mixed: 'Outlines what could matter, works the strongest points through in depth, and combines both.',
  genprm: "Step by step, in the GenPRM models' own format.",
  thinkprm: "The whole trace, in the ThinkPRM models' own format.",
} as const;

/** Each effort, with what it buys. */
export const EFFORTS = {
  quick: 'One opinion.',
  recheck: 'The judge checks its own verdict again, up to twice, until it stands.',
  vote: 'Up to 3 independent votes; 2 if they agree.',
  thorough: 'Up to 7 independent votes; 3 if they agree.',
} as const;

export type MethodName = keyof typeof METHODS;
export type Effort = keyof typeof EFFORTS;

export const DEFAULT_METHOD: MethodName = 'auto';

/** A job that may take more calls than this needs the user's yes. */
export const MANY_CALLS = 100;

export interface CritiqueChoices {
  /** The default is `auto`. */
  readonly method?: MethodName;
  /** The default is `quick`. */
  readonly effort?: Effort;
  /** All steps (the default), those that the checks or the scorer doubt, or the one with this index. */
  readonly steps?: 'all' | 'suspects' | number;
  /** Steps whose critique the user has set aside. They come back as not asked, and raise no warning. */
  readonly dismissed?: readonly number[];
}

/** A trace's report with the judge's verdicts among its evidence. All its text is untrusted. */
export interface CritiquedTrace extends TraceReport {
  readonly steps: readonly CritiquedStep[];
  readonly systemPrompt: string | null;
  readonly review: Review;
}

export type CritiqueItem = { readonly trace: CritiquedTrace } | { readonly problem: Failure };

export type CritiquedStep = StepReport & Judgement;

/** Exactly one of the two is null. */
export interface Judgement {
  readonly critique: Critique | null;
  readonly unjudged: Unjudged | null;
}

export interface Critique {
  readonly verdict: StepLabel;
  /** That the step is sound, by the judge's lights. It is not calibrated. */
  readonly probability: number;
  /** The verdict's token probabilities, or the votes counted with one more for each side. */
  readonly basis: 'tokens' | 'votes';
  /** The words that the verdict rests on; the whole step if the judge named none. */
  readonly quote: Quote;
  /** In a run, the rule of the job that the step breaks. */
  readonly instruction: Citation | null;
  /** For an answer from documents, the passage that the verdict relies on. */
  readonly source: Citation | null;
  readonly reason: string;
  /** What to change. */
  readonly directive: string;
  /** The step as the judge would write it. The checks find no error in it; `rewrite` turns it into edits. */
  readonly rewrite: string | null;
  /** What the judge wrote before its verdict; may be empty. */
  readonly reasoning: string;
  readonly votes: VoteSplit;
}

/** Verified to stand in what the model was given. */
export interface Citation {
  readonly text: string;
  /** Null in a tool's declaration. */
  readonly range: Range | null;
}

export interface Quote {
  readonly text: string;
  /** In the step's `text`. */
  readonly span: Span;
  readonly range: Range;
}

export interface VoteSplit extends Readonly<Record<StepLabel, number>> {
  /** For each vote that did not count, why. */
  readonly dropped: readonly string[];
}

export interface Unjudged {
  /**
   * `failed`: the judge could not be asked, or gave no usable verdict. `overruled`: it passed a step that is proved
   * wrong. `skipped`: it stopped at an earlier error, or the step is empty.
   */
  readonly kind: 'not-asked' | 'cancelled' | 'failed' | 'overruled' | 'skipped';
  /** A sentence. */
  readonly cause: string;
}

/** What a critique says of the trace as a whole. */
export interface Review {
  readonly judge: string;
  readonly method: MethodName;
  readonly effort: Effort;
  /** From `principles`. */
  readonly rubric: Rubric | null;
  /** From `mixed`. */
  readonly tracks: Tracks | null;
  readonly usage: Usage;
}

export interface Rubric {
  /** The weights add up to 1. */
  readonly principles: readonly { readonly text: string; readonly weight: number }[];
  /** The trace against them, from 1 to 10. */
  readonly score: number | null;
}

export interface Tracks {
  /** `depth` where correctness can be checked, `breadth` where the task is open. */
  readonly leansOn: 'breadth' | 'depth';
  /** The merged outlines, the most often named first. */
  readonly breadth: readonly { readonly text: string; readonly mentions: number }[];
  /** The judge's own solution, and the strongest points worked through against it. */
  readonly depth: { readonly solution: string; readonly findings: readonly string[] };
}

/** Tokens are those of the calls that were made, where the backend counts them. */
export interface Usage extends TokenCount {
  readonly calls: number;
  /** Replies that came from the cache, at no cost. */
  readonly cached: number;
}

/** Before the cache, and without the one further call that an unreadable or miscalculated reply gets. */
export interface CallEstimate {
  readonly fewest: number;
  readonly most: number;
}

export type CritiqueEvent =
  | { readonly kind: 'begin'; readonly steps: readonly number[]; readonly estimate: CallEstimate }
  /** A piece of a reply about these steps. Calls overlap, and each attempt has its own number. */
  | { readonly kind: 'text'; readonly call: number; readonly steps: readonly number[]; readonly text: string }
  | { readonly kind: 'retry'; readonly cause: string; readonly waitMs: number }
  | { readonly kind: 'step'; readonly step: number; readonly judgement: Judgement }
  /** The trace's total so far, and what is new in it. */
  | { readonly kind: 'usage'; readonly usage: Usage; readonly added: Partial<Usage> };

export interface RewriteChoices {
  readonly step: number;
  /** Only this step, or everything from it to the answer. */
  readonly extent: 'step' | 'rest';
}

/** A change that was checked and rescored, to apply only when the user says so. */
export interface Rewrite {
  readonly edits: readonly Edit[];
  /** The trace's source as the edits expect it. If the document reads otherwise there, refuse them. */
  readonly expected: { readonly range: Range; readonly text: string };
  readonly before: Standing;
  readonly after: Standing;
  readonly usage: Usage;
}

export interface Standing extends Pick<TraceReport, 'summary' | 'score' | 'answer' | 'outcome'> {
  /** Of the first rewritten step. */
  readonly stepScore: number | null;
  /** The judge's, on that step; null if it has given none. */
  readonly verdict: StepLabel | null;
}

export interface PromptSuggestion {
  readonly changes: readonly PromptChange[];
  /** How many faults the judge was shown, and from how many traces. */
  readonly faults: number;
  readonly traces: number;
  readonly usage: Usage;
}

export interface PromptChange {
  /** Words for the prompt. */
  readonly instruction: string;
  /** The words of the present system prompt that they replace; null to add them. */
  readonly replaces: string | null;
  readonly reason: string;
}

/** How a judge did on a built-in trace. One trace can expose a useless judge, but cannot show a good one. */
export interface Trial {
  /** `missed` also stands for blaming a sound step, and `failed` for giving no verdict. */
  readonly outcome: 'found' | 'missed' | 'failed';
  /** Sentences. They may hold the judge's or its server's words. */
  readonly message: string;
}

/** Why there is nothing to offer, as a sentence. */
export interface Declined {
  readonly declined: string;
}

export const NOT_ASKED: Unjudged = { kind: 'not-asked', cause: 'The judge was not asked about this step.' };

export const NO_USAGE: Usage = { calls: 0, cached: 0, inputTokens: 0, outputTokens: 0 };

export function addUsage(usage: Usage, more: Partial<Usage>): Usage {
  return {
    calls: usage.calls + (more.calls ?? 0),
    cached: usage.cached + (more.cached ?? 0),
    inputTokens: usage.inputTokens + (more.inputTokens ?? 0),
    outputTokens: usage.outputTokens + (more.outputTokens ?? 0),
  };
}

/** Such as "2 incorrect, 1 correct, 1 dropped"; null for a lone vote. */
export function votesText({ dropped, incorrect, neutral, correct }: VoteSplit): string | null {
  const counts = Object.entries({ incorrect, neutral, correct, dropped: dropped.length });
  if (counts.reduce((sum, [, count]) => sum + count, 0) <= 1) return null;
  return counts.flatMap(([name, count]) => (count > 0 ? `${count} ${name}` : [])).join(', ');
}
