import {
  Examples,
  kindOf,
  largestFirst,
  type FaultExample,
  type FaultGroup,
  type FaultKind,
} from '../../protocol/faults';
import type { Sample } from '../../protocol/runs';
import { oneLine } from './row-result';

type Member = Pick<Sample, 'id' | 'file' | 'place'>;

/** A summary, a sample or a trace's report with its cause. */
export type Grouped = Member &
  Pick<Sample, 'line' | 'answer' | 'reference' | 'cause'> & {
    readonly problem?: string | null;
    readonly taskId?: string;
  };

interface Group {
  readonly kind: FaultKind;
  readonly members: Member[];
  readonly examples: Examples<FaultExample>;
}

/** Counts each failed trace once. Of most traces it keeps only the id, so the run may be of any size. */
export class FaultGroups {
  readonly #groups = new Map<string, Group>();
  /** How many traces have each, failed or not. */
  readonly #ids = new Map<string, number>();
  /** With their places in the run. */
  readonly #files = new Map<string, number>();

  /** For a caller that adds some traces late, and would otherwise change the files' order. */
  addFile(file: string): void {
    if (!this.#files.has(file)) this.#files.set(file, this.#files.size);
  }

  add(trace: Grouped): void {
    const { id, file, place, cause } = trace;
    this.#ids.set(id, (this.#ids.get(id) ?? 0) + 1);
    this.addFile(file);
    if (!cause) return;
    const group: Group = this.#groups.get(cause.title) ?? {
      kind: kindOf(cause),
      members: [],
      examples: new Examples(),
    };
    this.#groups.set(cause.title, group);
    const member = { id, file, place };
    group.members.push(member);
    if (group.examples.isFull) return;
    const [{ line, answer, reference }, { step, message, directive }] = [trace, cause];
    const problem = trace.problem ? oneLine(trace.problem) : null;
    const example = { ...member, line, problem, answer, reference, step, message, directive };
    group.examples.add(example, trace.taskId ?? problem);
  }

  list(): FaultGroup[] {
    const inRunOrder = (a: Member, b: Member): number =>
      (this.#files.get(a.file) ?? 0) - (this.#files.get(b.file) ?? 0) ||
      a.place.record - b.place.record ||
      a.place.trace - b.place.trace;
    const groups = Array.from(this.#groups.values(), ({ kind, members, examples }) => ({
      ...kind,
      count: members.length,
      ids: members.sort(inRunOrder).map((member) => this.#idOf(member)),
      examples: examples.list,
    }));
    return groups.sort(largestFirst);
  }

  #idOf(member: Member): string {
    return this.#ids.get(member.id) === 1 ? member.id : placedId(member, this.#files.size > 1);
  }
}

/** By its own id, or by the one that a group gives it. */
export function isCalled(id: string, trace: Member): boolean {
  return [trace.id, placedId(trace, false), placedId(trace, true)].includes(id);
}

function placedId({ id, file, place }: Member, namesFile: boolean): string {
  const where = [
    ...(namesFile ? [file] : []),
    `record ${place.record + 1}`,
    ...(place.trace > 0 ? [`trace ${place.trace + 1}`] : []),
  ];
  return `${id} (${where.join(', ')})`;
}
