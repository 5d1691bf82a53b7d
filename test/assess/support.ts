import { assess } from '../../server/src/core/verdict/assess';
import type { Evidence, StepRelations } from '../../server/src/core/checks/evidence';
import type { Aggregate } from '../../server/src/protocol/report';
import type { Judged } from '../../server/src/core/verdict/judge-verdict';
import type { TraceScores } from '../../server/src/core/verdict/scorer';
import type { Finding, Place, Severity } from '../../server/src/core/trace/finding';
import { reasoningOf } from '../support/reasoning';

export const THRESHOLDS = { guess: 0.2, soundWeight: 0.25, warning: 0.4 };

interface Setting {
  readonly findings?: Finding[];
  readonly relations?: Record<number, Partial<StepRelations>>;
  readonly texts?: string[];
  readonly sound?: number;
  readonly aggregate?: Aggregate;
  readonly judged?: Judged;
  readonly scoring?: Partial<TraceScores>;
}

export function finding(severity: Severity, place: Place): Finding {
  const span = { start: 0, end: 1 };
  return {
    rule: `some-${severity}`,
    severity,
    place,
    span,
    message: 'No.',
    directive: `Mend the ${severity}.`,
    fix: null,
  };
}

export function evidenceOf(length: number, { findings = [], relations = {} }: Setting): Evidence {
  const steps = Array.from({ length }, (_, step) => ({
    buildsOn: null,
    correctedBy: null,
    ...relations[step],
  }));
  return { findings, signals: [], steps };
}

export function assessed(scores: (number | null)[], setting: Setting = {}) {
  const scoring: TraceScores = {
    steps: scores.map((score) => ({ score, reasons: [], note: score === null ? 'Too long.' : null })),
    ...(setting.sound === undefined ? { sound: null } : { sound: setting.sound, thresholds: THRESHOLDS }),
    ...setting.scoring,
  };
  const texts = setting.texts ?? scores.map((_, step) => `So x = ${step}.`);
  return assess(
    reasoningOf('Find x.', texts),
    evidenceOf(texts.length, setting),
    scoring,
    {
      aggregate: setting.aggregate,
    },
    setting.judged,
  );
}

export const labelsOf = ({ steps }: ReturnType<typeof assess>) => steps.map(({ label }) => label);
export const placesOf = ({ findings }: ReturnType<typeof assess>) => findings.map(({ place }) => place);
