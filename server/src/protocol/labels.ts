import type { StepLabel } from './vocabulary';

export type { StepLabel };

/** In order of authority: where several have labelled a step, the first one's label counts. */
export const LABELLERS = ['person', 'judge', 'rollouts'] as const;

export type Labeller = (typeof LABELLERS)[number];

/** What identifies a trace to the label store. */
export interface TraceText {
  readonly id: string;
  readonly problem: string | null;
  /** As in a report. */
  readonly contextDigest?: string | null;
  /** A step with `support` is a sentence. Labels that were saved for its paragraph are found by that. */
  readonly steps: readonly {
    readonly text: string;
    readonly channel?: 'thinking' | 'reply';
    readonly call?: CallText | null;
    readonly support?: object;
  }[];
  /** The user's messages in an agent's run. Labels that were saved for one turn alone are found by these. */
  readonly turns?: readonly { readonly text: string; readonly firstStep: number }[];
}

/** As in a report. */
export interface CallText {
  readonly name: string;
  readonly arguments: unknown;
  readonly result: string | null;
}

export interface SavedLabel {
  readonly label: StepLabel;
  readonly by: Labeller;
  /** The judge, or the policy that was rolled out. */
  readonly model?: string;
  /** A soft label: the judge's probability that the step is sound, or the share of rollouts that ended right. */
  readonly value?: number;
}

/** Replaces what the same kind of labeller said of the step before. A null label removes it. */
export interface LabelChange extends Omit<SavedLabel, 'label'> {
  readonly trace: TraceText;
  readonly step: number;
  readonly label: StepLabel | null;
}

/** Whose labels to use, in order of authority. A dataset's are those inside the file itself. */
export const LABEL_SOURCES = ['person', 'dataset', 'judge', 'rollouts'] as const;

export type LabelSource = (typeof LABEL_SOURCES)[number];

/** Each export format, with what it holds. */
export const LABEL_FORMATS = {
  trl: "TRL's stepwise supervision: each trace's steps as far as they are labelled, as true or false.",
  prm800k: 'PRM800K: ratings of 1, 0 and −1 up to the first error.',
  processbench: 'ProcessBench: the index of the first wrong step, or −1.',
} as const;

export type LabelFormat = keyof typeof LABEL_FORMATS;

/** What the editor calls each label. */
export const LABEL_NAMES: Readonly<Record<StepLabel, string>> = {
  correct: 'good',
  neutral: 'neutral',
  incorrect: 'bad',
};

/** Follows a file's name, for the sidecar that holds its labels. */
export const LABELS_SUFFIX = '.steplint-labels';

/** Which step a person is asked for next: the one whose score is nearest to even odds, or the next in the text. */
export type LabelOrder = 'leastCertain' | 'reading';
