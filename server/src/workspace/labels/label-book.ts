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
  /** Only for whoever reads a diff. */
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
    const labels = this.#versions.size === 0 ? null : this.#versionOf(fingerprintOf(trace)).labels;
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
      const { fingerprint, labels } = this.#add(this.#versionOf(fingerprintOf(trace)));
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
    return versions.flatMap(([, { fingerprint, revision, labels }]) => {
      // A version with no label left is kept only to stop it from inheriting an earlier one's again.
      if (labels.size === 0 && this.#otherVersions(fingerprint).every((other) => other.labels.size === 0))
        return [];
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
  #versionOf(fingerprint: Fingerprint): Version {
    // Labels that were saved without the trace's context hold in any context, until it gets its own.
    const own = this.#versions.get(fingerprint.trace) ?? this.#versions.get(traceHash(fingerprint));
    const later = this.#otherVersions(fingerprint).filter(({ revision }) => revision > (own?.revision ?? -1));
    const labels = new Map(
      Array.from(own?.labels ?? [], ([key, entry]) => [key, { ...entry, trace: fingerprint.trace }]),
    );
    const decided = new Set<number>();
    for (const version of later.sort((a, b) => b.revision - a.revision)) {
      const moves = unchangedSteps(version.fingerprint, fingerprint);
      for (const entry of version.labels.values()) {
        const step = moves.get(entry.step);
        if (step === undefined || decided.has(step) || labels.has(keyOf({ ...entry, step }))) continue;
        labels.set(keyOf({ ...entry, step }), { ...entry, trace: fingerprint.trace, step });
      }
      for (const step of moves.values()) decided.add(step);
    }
    return { fingerprint, labels, revision: later[0] ? later[0].revision + 1 : (own?.revision ?? 0) };
  }

  #otherVersions(fingerprint: Fingerprint): Version[] {
    const related = new Set(
      relationsOf(fingerprint).flatMap((relation) => [...(this.#related.get(relation) ?? [])]),
    );
    related.delete(fingerprint.trace);
    return [...related]
      .flatMap((trace) => this.#versions.get(trace) ?? [])
      .filter((other) => mayBeEditOf(other.fingerprint, fingerprint));
  }
}

function keyOf({ step, by }: Pick<LabelEntry, 'step' | 'by'>): string {
  return `${step} ${by}`;
}

function relationsOf({ id, problem }: Fingerprint): string[] {
  return [`id ${id}`, `problem ${problem}`];
}
