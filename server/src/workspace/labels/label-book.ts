import { z } from 'zod';
import {
  LABELLERS,
  type LabelChange,
  type Labeller,
  type SavedLabel,
  type TraceText,
} from '../../protocol/labels';
import { groupBy } from '../../core/text/group-by';
import { fingerprintOf, mayBeEditOf, traceHash, unchangedSteps, type Fingerprint } from './fingerprint';
import { withoutMarkers } from './marker-labels';
import { stepsInParagraphs } from './paragraph-labels';
import { recordId, stepsInTurns, turnPrints, type Move } from './turn-labels';

const traceEntry = z.strictObject({
  trace: z.string(),
  id: z.string(),
  problem: z.string(),
  steps: z.array(z.string()).readonly(),
  /** Higher for the version of a trace that was labelled later. */
  revision: z.int().positive().optional(),
});

const labelEntry = z.strictObject({
  trace: z.string(),
  step: z.int().nonnegative(),
  label: z.enum(['correct', 'neutral', 'incorrect']),
  by: z.enum(LABELLERS),
  model: z.string().optional(),
  value: z.number().min(0).max(1).optional(),
  /** How the step begins, mainly for whoever reads a diff. */
  text: z.string().optional(),
});

/** A line of the sidecar: a version of a trace, or a label on one of its steps. */
export const entrySchema: z.ZodType<Entry> = z.union([labelEntry, traceEntry], 'neither a label nor a trace');

// Written out, because the library's declarations must not need zod.
export type Entry = LabelEntry | (Fingerprint & { readonly revision?: number });
type LabelEntry = SavedLabel & { readonly trace: string; readonly step: number; readonly text?: string };

interface Version {
  readonly fingerprint: Fingerprint;
  readonly revision: number;
  /** By step and labeller. */
  readonly labels: Map<string, LabelEntry>;
}

/** A version whose labels another takes over. */
interface Source {
  readonly version: Version;
  /** Each of its steps that the other has too, with its index there. */
  readonly moves: readonly Move[];
}

const EXCERPT_LENGTH = 60;

/**
 * The labels of one file's traces. An edited trace keeps those of its unchanged steps, and its earlier version stays
 * in the book, since the edit may be undone.
 */
export class LabelBook {
  readonly #versions = new Map<string, Version>();
  /** Keys of `#versions`, by id and by problem: the versions of a trace share one of those. */
  readonly #related = new Map<string, Set<string>>();

  constructor(entries: readonly Entry[]) {
    for (const { revision = 0, ...fingerprint } of entries.filter((entry) => 'steps' in entry)) {
      this.#add({ fingerprint, revision, labels: new Map() });
    }
    for (const entry of entries.filter((each) => 'label' in each)) {
      // A merge can lose a trace's line. Its labels still fit the unedited trace.
      const fingerprint = { trace: entry.trace, id: '', problem: '', steps: [] };
      const version =
        this.#versions.get(entry.trace) ?? this.#add({ fingerprint, revision: 0, labels: new Map() });
      version.labels.set(keyOf(entry), entry);
    }
  }

  /** For each step, the label of the first kind of labeller in `by` that gave one. */
  labelsOf(trace: TraceText, by: readonly Labeller[] = LABELLERS): (SavedLabel | null)[] {
    const labels = this.#versions.size === 0 ? null : this.#versionOf(trace).labels;
    return trace.steps.map((_, step) => {
      const [entry] = by.flatMap((labeller) => labels?.get(keyOf({ step, by: labeller })) ?? []);
      if (!entry) return null;
      const { label, model, value } = entry;
      return {
        label,
        by: entry.by,
        ...(model !== undefined && { model }),
        ...(value !== undefined && { value }),
      };
    });
  }

  apply(changes: readonly LabelChange[]): void {
    for (const [trace, own] of groupBy(changes, (change) => change.trace)) {
      const { fingerprint, labels } = this.#add(this.#versionOf(trace));
      for (const { step, label, by, model, value } of own) {
        const whole = trace.steps[step]?.text;
        if (whole === undefined) throw new RangeError(`Trace ${trace.id} has no step ${step + 1}.`);
        const text = whole
          .replace(/\s+/g, ' ')
          .trim()
          .slice(0, EXCERPT_LENGTH)
          .replace(/\p{Surrogate}/gu, '');
        if (label === null) labels.delete(keyOf({ step, by }));
        else
          labels.set(keyOf({ step, by }), { trace: fingerprint.trace, step, label, by, model, value, text });
      }
    }
  }

  /** In an order that depends on the content alone, so that diffs are small and merges seldom conflict. */
  entries(): Entry[] {
    const versions = [...this.#versions].sort(([a], [b]) => (a < b ? -1 : 1));
    const labelled = new Set(
      versions.flatMap(([, { fingerprint, labels }]) =>
        Array.from(labels.values(), ({ step }) => fingerprint.steps[step]),
      ),
    );
    return versions.flatMap(([, { fingerprint, revision, labels }]) => {
      // A version with no label left is kept only to stop it from inheriting an earlier one's again.
      if (labels.size === 0 && !fingerprint.steps.some((step) => labelled.has(step))) return [];
      const inOrder = [...labels.values()].sort(
        (a, b) => a.step - b.step || LABELLERS.indexOf(a.by) - LABELLERS.indexOf(b.by),
      );
      return [{ ...fingerprint, ...(revision > 0 && { revision }) }, ...inOrder];
    });
  }

  #add(version: Version): Version {
    const { fingerprint } = version;
    this.#versions.set(fingerprint.trace, version);
    for (const relation of relationsOf(fingerprint)) {
      this.#related.set(relation, (this.#related.get(relation) ?? new Set()).add(fingerprint.trace));
    }
    return version;
  }

  /** A trace's own labels stand. For any other step, the latest of the later versions that has the step decides. */
  #versionOf(trace: TraceText): Version {
    const fingerprint = fingerprintOf(trace);
    // Labels that were saved without the trace's context hold in any context, until it gets its own.
    const own = this.#versions.get(fingerprint.trace) ?? this.#versions.get(traceHash(fingerprint));
    const later = this.#laterThan(own, trace, fingerprint).sort(
      (a, b) => b.version.revision - a.version.revision,
    );
    const labels = new Map(
      Array.from(own?.labels ?? [], ([key, entry]) => [key, { ...entry, trace: fingerprint.trace }]),
    );
    const decided = new Set<number>();
    for (const { version, moves } of later) {
      for (const [from, step] of moves.filter(([, to]) => !decided.has(to))) {
        decided.add(step);
        for (const by of LABELLERS) {
          const [entry, key] = [version.labels.get(keyOf({ step: from, by })), keyOf({ step, by })];
          if (entry && !labels.has(key)) labels.set(key, { ...entry, trace: fingerprint.trace, step });
        }
      }
    }
    return { fingerprint, labels, revision: later[0] ? later[0].version.revision + 1 : (own?.revision ?? 0) };
  }

  /** A run that has taken over the labels of its turns has a higher revision than they. */
  #laterThan(own: Version | undefined, trace: TraceText, fingerprint: Fingerprint): Source[] {
    const turns = turnPrints(trace, fingerprint);
    const inParagraphs = stepsInParagraphs(trace);
    const unmark = withoutMarkers(trace, fingerprint);
    const relations = new Set([fingerprint, ...turns].flatMap(relationsOf));
    const related = new Set([...relations].flatMap((relation) => [...(this.#related.get(relation) ?? [])]));
    return [...related].flatMap((key): Source | [] => {
      const version = this.#versions.get(key);
      const lead = (version?.revision ?? 0) - (own?.revision ?? -1);
      if (!version || version === own || lead < 0) return [];
      const excerpts = new Map(Array.from(version.labels.values(), ({ step, text }) => [step, text]));
      const unmarked = own ? null : unmark(version.fingerprint, excerpts);
      const old = unmarked?.print ?? version.fingerprint;
      const isEdit = lead > 0 && mayBeEditOf(old, fingerprint);
      const edited = isEdit ? [...unchangedSteps(old, fingerprint)] : [];
      const [moves = []] = [
        stepsInTurns(old, turns, fingerprint),
        edited,
        lead > 0 ? inParagraphs(old) : [],
      ].sort((a, b) => b.length - a.length);
      const saved = moves.map(([from, to]): Move => [unmarked?.origins[from] ?? from, to]);
      return isEdit || moves.length > 0 ? { version, moves: saved } : [];
    });
  }
}

function keyOf({ step, by }: Pick<LabelEntry, 'step' | 'by'>): string {
  return `${step} ${by}`;
}

function relationsOf({ id, problem }: Fingerprint): string[] {
  return [`id ${recordId(id)}`, `problem ${problem}`];
}
