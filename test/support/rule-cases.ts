import assert from 'node:assert/strict';
import { gatherEvidence } from '../../server/src/core/checks/evidence';
import { applyEdits } from '../../server/src/core/text/span';
import { RULES } from '../../server/src/core/verdict/rules';
import { reasoningOf } from './reasoning';

export interface RuleCases {
  readonly problem?: string;
  /** Sound steps that come before each case. */
  readonly before?: readonly string[];
  /** A wrong step, and what its fix makes of it; or, with no fix, the message. */
  readonly wrong?: readonly (readonly [step: string, expected: string])[];
  readonly quiet?: readonly string[];
}

/** Declares a test for each case. A fixed step must itself be quiet. */
export function testRule(rule: string, { problem, before = [], wrong = [], quiet = [] }: RuleCases): void {
  const findingsIn = (step: string) =>
    gatherEvidence(reasoningOf(problem ?? null, [...before, step])).findings.filter(
      (finding) => finding.rule === rule,
    );
  for (const [step, expected] of wrong) {
    it(`reports ${JSON.stringify(step)}`, () => {
      const findings = findingsIn(step);
      assert.deepEqual(
        [...new Set(findings.map(({ severity, place }) => `${severity} ${place}`))],
        [`${RULES.find(({ id }) => id === rule)?.severity} ${before.length}`],
      );
      const edits = findings.flatMap(({ fix }) => fix?.edits ?? []);
      assert.equal(edits.length > 0 ? applyEdits(step, edits) : findings[0].message, expected);
      if (edits.length > 0) assert.deepEqual(findingsIn(expected), []);
    });
  }
  for (const step of quiet)
    it(`passes ${JSON.stringify(step)}`, () => assert.deepEqual(findingsIn(step), []));
}
