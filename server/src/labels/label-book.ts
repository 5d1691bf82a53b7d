import { z } from 'zod';
import {
  LABELLERS,
  type LabelChange,
  type Labeller,
  type SavedLabel,
  type TraceText,
} from '../protocol/labels';
import { fingerprintOf, likeness, unchangedSteps, type Fingerprint } from './fingerprint';
import { groupBy } from './statistics';

const traceEntry = z.strictObject({
  trace: z.string(),
  id: z.string(),
  problem: z.string(),
  steps: z.array(z.string()).readonly(),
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
export const entrySchema = z.union([labelEntry, traceEntry], 'neither a label nor a trace');

type Entry = z.infer<typeof entrySchema>;
type LabelEntry = z.infer<typeof labelEntry>;

interface Version {
  readonly fingerprint: Fingerprint;
  /** By step and labeller. */
  readonly labels: Map<string, LabelEntry>;
}

const EXCERPT_LENGTH = 60;

/** The labels of one file's traces. An edited trace keeps those of its unchanged steps. */
export class LabelBook {
  readonly #versions = new Map<string, Version>();
  /** By id and by problem: a trace's earlier versions share one of them. */
  readonly #relatives = new Map<string, Set<Version>>();

  constructor(entries: readonly Entry[]) {
    for (const entry of entries) if ('steps' in entry) this.#add({ fingerprint: entry, labels: new Map() });
    for (const entry of entries.filter((each) => 'label' in each)) {
      // A merge can lose a trace's line. Its labels still fit the unedited trace.
      const fingerprint = { trace: entry.trace, id: '', problem: '', steps: [] };
      const version = this.#versions.get(entry.trace) ?? this.#add({ fingerprint, labels: new Map() });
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
      const fingerprint = fingerprintOf(trace);
      // The earlier version keeps its labels, since the edit may be undone.
      const { labels } = this.#add({ fingerprint, labels: this.#versionOf(fingerprint).labels });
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
    const versions = [...this.#versions.values()].sort((a, b) =>
      a.fingerprint.trace < b.fingerprint.trace ? -1 : 1,
    );
    return versions.flatMap(({ fingerprint, labels }) => {
      // A version with no label left is kept only to stop it from inheriting an earlier one's again.
      if (labels.size === 0 && !this.#nearest(fingerprint, (other) => other.labels.size > 0)) return [];
      const inOrder = [...labels.values()].sort(
        (a, b) => a.step - b.step || LABELLERS.indexOf(a.by) - LABELLERS.indexOf(b.by),
      );
      return [fingerprint, ...inOrder];
    });
  }

  #add(version: Version): Version {
    const { fingerprint } = version;
    const replaced = this.#versions.get(fingerprint.trace);
    for (const key of replaced ? relativeKeys(replaced.fingerprint) : []) {
      if (replaced) this.#relatives.get(key)?.delete(replaced);
    }
    this.#versions.set(fingerprint.trace, version);
    for (const key of relativeKeys(fingerprint)) {
      this.#relatives.set(key, (this.#relatives.get(key) ?? new Set()).add(version));
    }
    return version;
  }

  #versionOf(fingerprint: Fingerprint): Version {
    const known = this.#versions.get(fingerprint.trace);
    if (known) return known;
    const earlier = this.#nearest(fingerprint);
    const moved = earlier && unchangedSteps(earlier.fingerprint, fingerprint);
    const carried = [...(earlier?.labels.values() ?? [])].flatMap((entry) => {
      const step = moved?.get(entry.step);
      return step === undefined ? [] : { ...entry, trace: fingerprint.trace, step };
    });
    return { fingerprint, labels: new Map(carried.map((entry) => [keyOf(entry), entry])) };
  }

  #nearest(fingerprint: Fingerprint, counts: (version: Version) => boolean = () => true): Version | null {
    let nearest: { version: Version | null; score: number } = { version: null, score: 0 };
    for (const version of relativeKeys(fingerprint).flatMap((key) => [...(this.#relatives.get(key) ?? [])])) {
      const score = counts(version) ? likeness(version.fingerprint, fingerprint) : 0;
      if (score > nearest.score) nearest = { version, score };
    }
    return nearest.version;
  }
}

function keyOf({ step, by }: Pick<LabelEntry, 'step' | 'by'>): string {
  return `${step} ${by}`;
}

function relativeKeys({ id, problem }: Fingerprint): string[] {
  return [`id ${id}`, `problem ${problem}`];
}
