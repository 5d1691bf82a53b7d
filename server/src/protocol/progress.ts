import { type CritiqueEvent, type Judgement, NO_USAGE, type Usage } from './critique';

/** What has arrived of a job so far. */
export interface Progress {
  readonly asked: readonly number[];
  /** By step. */
  readonly judgements: Readonly<Partial<Record<number, Judgement>>>;
  /** The end of the latest reply about a step, by the first step that the call is about. */
  readonly drafts: Readonly<Partial<Record<number, Draft>>>;
  /** Why the judge is being waited for. */
  readonly delay: string | null;
  readonly usage: Usage;
}

interface Draft {
  readonly call: number;
  readonly text: string;
}

export const NO_PROGRESS: Progress = { asked: [], judgements: {}, drafts: {}, delay: null, usage: NO_USAGE };

const LONGEST_DRAFT = 600;
const JSON_SCAFFOLD = /"?[{}[\],\s]{1,20}"\w{1,20}"\s?:\s?(?:"|\d+|(?=\[))|"[}\]\s]{1,9}$|\\n/g;

export function advance(progress: Progress, event: CritiqueEvent): Progress {
  switch (event.kind) {
    case 'begin':
      return { ...progress, asked: event.steps };
    case 'step':
      return { ...progress, judgements: { ...progress.judgements, [event.step]: event.judgement } };
    case 'usage':
      return { ...progress, usage: event.usage };
    case 'retry':
      return { ...progress, delay: `${event.cause} Trying again in ${Math.ceil(event.waitMs / 1000)} s.` };
    case 'text': {
      const { call, steps } = event;
      const step = steps[0] ?? progress.asked[0];
      const draft = step === undefined ? undefined : progress.drafts[step];
      // Votes overlap, and their words would interleave.
      if (step === undefined || (draft && draft.call > call)) return progress;
      const text = ((draft?.call === call ? draft.text : '') + event.text).slice(-LONGEST_DRAFT);
      return { ...progress, delay: null, drafts: { ...progress.drafts, [step]: { call, text } } };
    }
  }
}

/** The words of an unfinished reply, without the JSON around them. */
export function draftText({ drafts }: Progress, step: number): string | null {
  return drafts[step]?.text.replace(JSON_SCAFFOLD, ' ').replace(/\s+/g, ' ').trim() ?? null;
}
