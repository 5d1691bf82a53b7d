import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { readVerdicts, unearnedBy } from '../../scripts/ecosystem/verdicts';
import { rulesPage } from '../../scripts/rules-page';
import { exampleOf, RULE_IDS, RULES } from '../../server/src/core/verdict/rules';
import { gatherEvidence } from '../../server/src/core/checks/evidence';

describe('the registry of rules', () => {
  for (const { example, ...rule } of RULES) {
    if (!example) continue;
    it(`has an example that raises ${rule.id}`, () => {
      const raised = gatherEvidence(exampleOf(example)).findings.find((finding) => finding.rule === rule.id);
      assert.equal(raised?.severity, rule.severity);
    });
  }

  it('gives each rule only severities that the verdicts on its findings have earned', () => {
    const verdicts = readVerdicts();
    assert.ok(verdicts.length > 0);
    assert.deepEqual(
      [...new Set(verdicts.map(({ rule }) => rule))].filter((id) => !RULE_IDS.includes(id)),
      [],
    );
    assert.deepEqual(
      RULE_IDS.flatMap((id) => unearnedBy(verdicts, id).map((severity) => `${id} as ${severity}`)),
      [],
    );
  });

  it('names each rule once', () => {
    assert.equal(new Set(RULE_IDS).size, RULES.length);
  });

  it('is what docs/rules.md describes', () => {
    const page = readFileSync(path.join(__dirname, '../../docs/rules.md'), 'utf8').replaceAll('\r\n', '\n');
    assert.ok(page === rulesPage(), 'docs/rules.md is out of date. Run: npm run generate');
  });
});
