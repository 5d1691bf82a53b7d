import { groupBy } from '../text/group-by';
import { recheckNote } from '../text/recheck-note';
import { overlaps } from '../text/span';
import { editedReasoning, editsOf, usableFix } from '../trace/edits';
import type { Doubt, Finding, Fix, TraceEdit } from '../trace/finding';
import type { Reasoning } from '../trace/trace';
import { stepsDerivedFrom } from './algebra/derivations';
import { carry } from './carry/carry';
import { spanOf, type Link } from './subject/links';
import { leftBehind } from './rules/stale-value';
import { textOf, type Subject } from './subject/subject';

export interface Completed {
  readonly findings: readonly Finding[];
  /** By step: the proved-wrong step whose value it uses. */
  readonly buildsOn: Map<number, number>;
}

/** A carry goes through the rest of the trace, so they are bounded. Later slips have a fix for themselves alone. */
const MOST_CARRIED = 8;
const MOST_CARRIED_EDITS = 400;
const MOST_DOUBTS = 20;
const NOT_CARRIED = 'Correct the earlier slips first to carry this one through.';
const TOO_MANY = `It changes over ${MOST_CARRIED_EDITS} numbers, which is too many to take unseen.`;
const MAY_CANCEL = 'Another slip, which is not safe to fix, may make up for this one.';
const AFTER_A_DOUBT = 'An earlier slip may be the cause of this one. Correct that first.';

/**
 * Carries each standing slip's fix through the trace, and says why it may do harm. `findingsIn` checks a trace as it
 * would be after a fix.
 */
export function completeFixes(
  subject: Subject,
  found: readonly Finding[],
  findingsIn: (fixed: Reasoning) => readonly Finding[],
): Completed {
  const buildsOn = new Map<number, number>();
  const plainSlips = new Set(
    found.filter(({ fix }) => fix?.doubts.length === 0).map(({ place, span }) => `${place} ${span.end}`),
  );
  const isPlainSlip = (link: Link): boolean => plainSlips.has(`${link.claim.step} ${spanOf(link).end}`);
  let [standing, carriedEdits, followsDoubt] = [0, 0, false];
  const findings = found.map((finding): Finding => {
    const { place: step, span, fix: own } = finding;
    if (finding.severity !== 'error' || step === 'answer') return finding;
    const doubt = (message: string): Doubt[] => [{ place: step, span, message }];
    if (standing++ >= MOST_CARRIED || carriedEdits >= MOST_CARRIED_EDITS)
      return { ...finding, fix: own && { ...own, stopped: NOT_CARRIED, doubts: doubt(NOT_CARRIED) } };

    const { carried, dependents } = carryThrough(subject, finding, step, isPlainSlip);
    const mayBeConsequence = followsDoubt || buildsOn.has(step) || isPastUnfinishedFix(subject, step);
    for (const later of [...dependents, ...stepsDerivedFrom(subject, step, span)])
      if (!buildsOn.has(later)) buildsOn.set(later, step);
    const { fix } = carried;
    carriedEdits += fix?.carried.length ?? 0;
    const isSweeping = (fix?.carried.length ?? 0) > MOST_CARRIED_EDITS;
    const known = [
      ...(fix?.doubts ?? []),
      ...(mayBeConsequence ? doubt(AFTER_A_DOUBT) : []),
      ...(isSweeping ? doubt(TOO_MANY) : []),
    ];
    // Checking the trace again is the dearest test, so it comes last.
    const doubts = fix && known.length === 0 ? newFindings(subject, found, carried, findingsIn) : known;
    followsDoubt ||= !fix || doubts.length > 0;
    return { ...carried, fix: fix && { ...fix, doubts: distinct(doubts).slice(0, MOST_DOUBTS) } };
  });
  return { findings: findings.map((each) => withRivalDoubt(each, findings, buildsOn)), buildsOn };
}

/** Two slips that flow into one result may cancel, and then correcting only one of them spoils it. */
function withRivalDoubt(
  slip: Finding,
  all: readonly Finding[],
  buildsOn: ReadonlyMap<number, number>,
): Finding {
  const { fix, place, span } = slip;
  if (!fix || fix.doubts.length > 0) return slip;
  const meets = ({ carried }: Fix): boolean =>
    carried.some((theirs) =>
      fix.carried.some((own) => own.place === theirs.place && overlaps(own.span, theirs.span)),
    );
  const hasRival = all.some(
    (other) =>
      other.fix?.doubts.length && other.place !== 'answer' && !buildsOn.has(other.place) && meets(other.fix),
  );
  return hasRival ? { ...slip, fix: { ...fix, doubts: [{ place, span, message: MAY_CANCEL }] } } : slip;
}

function isPastUnfinishedFix(subject: Subject, step: number): boolean {
  return leftBehind(subject).some(({ spots: [first] }) => first !== undefined && first.line.step <= step);
}

function carryThrough(
  subject: Subject,
  finding: Finding,
  step: number,
  isPlainSlip: (link: Link) => boolean,
): { carried: Finding; dependents: readonly number[] } {
  const { fix: own } = finding;
  if (!own || own.edits.some((edit) => edit.place !== step)) return { carried: finding, dependents: [] };
  const { edits, dependents, stopped, doubts, stale } = carry(
    subject,
    { step, edits: own.edits },
    isPlainSlip,
  );
  const end = textOf(subject, step).trimEnd().length;
  const note = (values: readonly string[]): TraceEdit | null =>
    values.length === 0 ? null : { place: step, span: { start: end, end }, newText: recheckNote(values) };
  const fix: Fix = {
    ...own,
    carried: edits,
    stopped,
    doubts: [...own.doubts, ...doubts],
    notes: { carried: note(stale.carried), alone: note(stale.alone) },
  };
  const later = listOfSteps(dependents);
  const directive = later
    ? finding.directive.replace(/\.(?= |$)/, ` here, and carry it through ${later}.`)
    : finding.directive;
  return { carried: { ...finding, directive, fix }, dependents };
}

/** What the checks would report after a fix, and do not now. */
function newFindings(
  subject: Subject,
  found: readonly Finding[],
  slip: Finding,
  findingsIn: (fixed: Reasoning) => readonly Finding[],
): Doubt[] {
  const fix = usableFix(slip);
  if (!fix) return [];
  const kindOf = ({ rule, severity, place }: Finding): string => `${rule} ${severity} ${place}`;
  const old = groupBy(
    found.filter((finding) => finding !== slip),
    kindOf,
  );
  return findingsIn(editedReasoning(subject, editsOf(fix))).flatMap((finding) => {
    const { place, message } = finding;
    // Its own span is in the new text.
    const span = { start: 0, end: textOf(subject, place).length };
    return old.get(kindOf(finding))?.pop()
      ? []
      : { place, span, message: `After the fix, a check objects: ${message}` };
  });
}

/** The first reason for each place. */
function distinct(doubts: readonly Doubt[]): Doubt[] {
  const seen = new Set<string>();
  return doubts.filter(
    ({ place, span }) => !seen.has(`${place} ${span.start}`) && seen.add(`${place} ${span.start}`),
  );
}

function listOfSteps(steps: readonly number[]): string | null {
  const numbers = steps.map((step) => step + 1);
  if (numbers.length <= 1) return numbers.length === 1 ? `step ${numbers.join()}` : null;
  if (numbers.length > 4) return `${numbers.length} later steps`;
  return `steps ${numbers.slice(0, -1).join(', ')} and ${numbers.slice(-1).join()}`;
}
