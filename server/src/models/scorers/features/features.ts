import { keepingLast, rereader } from '../../../core/text/reuse';
import type { ScorerInput } from '../../../core/verdict/scorer';
import { checkFeatures, verifiedTexts } from './checked';
import { cueFeatures } from './cues';
import { domainOf, type Domain } from './domain';
import type { FeatureSet, TokenisedTrace } from './feature-set';
import { noveltyFeatures } from './novelty';
import { numberFlowFeatures } from './number-flow';
import { numberUseFeatures } from './number-use';
import { layoutFeatures, notationFeatures } from './shape';
import { subjectFeatures } from './subject';
import { tokensOf } from './tokens';

export interface TraceFeatures extends FeatureSet {
  readonly domain: Domain;
  /** The index in the trace of each step that the columns describe. Empty steps are left out. */
  readonly originals: readonly number[];
}

const tokeniseProblem = keepingLast(tokensOf);
const [tokeniseSteps, tokeniseVerified] = [rereader(tokensOf), rereader(tokensOf)];

/** All that the built-in model knows about a trace, in training and in use. */
export function featuresOf({ reasoning, evidence }: ScorerInput): TraceFeatures {
  const written = [...reasoning.steps.entries()].filter(([, { text }]) => text.trim() !== '');
  const originals = written.map(([index]) => index);
  const verified = verifiedTexts(reasoning.steps, evidence);
  const trace: TokenisedTrace = {
    problem: tokeniseProblem(reasoning.problem?.text ?? ''),
    steps: tokeniseSteps(written.map(([, { text }]) => text)),
    verified: tokeniseVerified(originals.map((index) => verified[index] ?? '')),
  };
  const domain = domainOf(trace);
  const sets = [
    layoutFeatures(trace),
    notationFeatures(trace),
    cueFeatures(trace),
    numberFlowFeatures(trace),
    numberUseFeatures(trace),
    noveltyFeatures(trace),
    subjectFeatures(trace, domain !== 'maths'),
    checkFeatures(evidence, originals),
  ];
  return {
    domain,
    originals,
    columns: new Map(sets.flatMap(({ columns }) => [...columns])),
    clues: sets.flatMap(({ clues }) => clues),
  };
}
