import { type CritiqueEvent, type Judgement, NO_USAGE, type Usage } from './critique';

/** What has arrived of a job so far. */
export interface Progress {
  readonly asked: readonly number[];
  /** By step. */
  readonly judgements: Readonly<Partial<Record<number, Judgement>>>;
  /** The latest reply about each group of steps that still waits for its judgements. */
  readonly drafts: readonly Draft[];
  /** Why the judge is being waited for. */
  readonly delay: string | null;
  readonly usage: Usage;
}

interface Draft {
  readonly call: number;
  readonly steps: readonly number[];
  readonly text: string;
}

export const NO_PROGRESS: Progress = { asked: [], judgements: {}, drafts: [], delay: null, usage: NO_USAGE };

const LONGEST_DRAFT = 600;
const JSON_OPENING = /`{1,3}[json]*\s*(?:[[{]|$)|(?:\[\s*)?\{\s*(?:"|$)|\[\s*$/;
/** A string may be cut short anywhere, even within an escape. */
const JSON_FIELD = /"(\w+)"\s*:\s*(?:(\d+)|"((?:[^"\\]|\\u[\da-f]{4}|\\(?!u[\da-f]{0,3}$)[^])*))/gi;
/** Not `\times`, `\neq` or `\frac`, whose backslash a model often leaves single. */
const JSON_ESCAPE = /\\(?:u([\da-f]{4})|(["\\/])|[nrt](?![a-z]))/g;
const PROSE_FIELDS = ['analysis', 'reason', 'solution', 'text'];
const TAG = /<\/?(?:think|thinking|analyze|verify|output)>/g;

export function advance(progress: Progress, event: CritiqueEvent): Progress {
  switch (event.kind) {
    case 'begin':
      return { ...progress, asked: event.steps };
    case 'step': {
      const judgements = { ...progress.judgements, [event.step]: event.judgement };
      const drafts = progress.drafts.filter(({ steps }) => steps.some((step) => !judgements[step]));
      return { ...progress, judgements, drafts };
    }
    case 'usage':
      return { ...progress, usage: event.usage };
    case 'retry':
      return { ...progress, delay: `${event.cause} Trying again in ${Math.ceil(event.waitMs / 1000)} s.` };
    case 'text': {
      const { call } = event;
      const steps = event.steps.length > 0 ? event.steps : progress.asked.slice(0, 1);
      const draft = progress.drafts.find((each) => each.steps[0] === steps[0]);
      // Votes overlap, and their words would interleave.
      if (steps.length === 0 || (draft && draft.call > call)) return progress;
      const text = (draft?.call === call ? draft.text : '') + event.text;
      const others = progress.drafts.filter((each) => each !== draft);
      return { ...progress, delay: null, drafts: [...others, { call, steps, text }] };
    }
  }
}

/** The latest words of an unfinished reply about a step: the judge's thinking, its analysis, and then its reason. */
export function draftText({ drafts }: Progress, step: number): string | null {
  const draft = drafts.findLast(({ steps }) => steps.includes(step));
  if (!draft) return null;
  const { text, steps } = draft;
  const opening = JSON_OPENING.exec(text)?.index ?? text.length;
  let words = step === steps[0] ? text.slice(0, opening).replace(TAG, ' ') : '';
  let subject = steps[0];
  for (const [, name = '', number, value = ''] of text.slice(opening).matchAll(JSON_FIELD)) {
    if (name === 'step' && steps.length > 1) subject = Number(number ?? value) - 1;
    else if (subject === step && PROSE_FIELDS.includes(name) && value !== '') words = unescaped(value);
  }
  return words.slice(-LONGEST_DRAFT).replace(/\s+/g, ' ').trim() || null;
}

function unescaped(value: string): string {
  return value.replace(JSON_ESCAPE, (_, code?: string, sign?: string) =>
    code ? String.fromCharCode(parseInt(code, 16)) : (sign ?? ' '),
  );
}
