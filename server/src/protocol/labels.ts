import type { StepLabel } from '../trace/trace';

export type { StepLabel };

/** In order of authority: where several have labelled a step, the first one's label counts. */
export const LABELLERS = ['person', 'judge', 'rollouts'] as const;

export type Labeller = (typeof LABELLERS)[number];

/** What identifies a trace to the label store. */
export interface TraceText {
  readonly id: string;
  readonly problem: string | null;
  readonly steps: readonly { readonly text: string }[];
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
