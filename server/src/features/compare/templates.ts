import type { RunTrace } from '../../analysis/runs/run-trace';
import { groupBy } from '../../core/text/group-by';
import { plainText } from '../../core/trace/identity';
import type { Sides } from './sides';

/** Where the instructions stand. What follows speaks of those before a question, and mirrors it for the others. */
type Place = 'before' | 'after';

interface Question {
  readonly traces: readonly RunTrace[];
  /** What it follows, then its sentences from the last to the first. */
  readonly path: readonly string[];
}

/** A node of the tree of all endings. */
interface Ending {
  readonly longer: Map<string, Ending>;
  readonly old: Question[];
  readonly new: Question[];
}

interface Candidate {
  readonly old: Question;
  readonly new: Question;
  /** The sentences that each has before those that they share. */
  readonly prefixes: readonly [old: readonly string[], now: readonly string[]];
  readonly shared: readonly string[];
}

/**
 * Problems that differ only in an instruction beside the question. Two questions can also end alike, as in "How many
 * are left?", so the prefixes must be their runs' templates, or else read as instructions.
 */
export function underOtherTemplates(place: Place): (left: Sides, runs: Sides) => Sides[] {
  return (left, runs) => {
    if (left.old.length === 0 || left.new.length === 0) return [];
    const templates = [runs.old, runs.new].map((traces) => commonOpening(traces, place));
    const isTemplate = (prefix: readonly string[], side: number): boolean =>
      prefix.length === 0 || prefix[0] === templates[side];
    const changes = groupBy(candidatesIn(endingsOf(left, place)), ({ prefixes }) => JSON.stringify(prefixes));
    return [...changes.values()]
      .flatMap((alike) =>
        alike.length > 1 && alike[0]?.prefixes.every(isTemplate) ? alike : alike.filter(addsOnlyInstructions),
      )
      .map((each) => ({ old: each.old.traces, new: each.new.traces }));
  };
}

const SENTENCE_END = /(?<=[.!?:>\]])\s+|(?<=[。！？：])|\s*\n\s*/;
const FIGURE =
  /\d|\b(?:zero|one|two|three|four|five|six|seven|eight|nine|ten|twelve|dozen|hundred|half|twice|double)\b/i;
const PERSONA = /^(?:you are|you're|act as) (?:an?|the) /i;
const INSTRUCTION_WORDS = new Set(
  `a about accurate accurately after all always and answer answering as be before below brief briefly by can careful carefully
  check clear clearly concise concisely deep detail detailed do don't double each every explain explanation final first following
  give here in instruction instructions is it just let's make math maths mistakes next no not now of only out please possible
  precise problem q query question reason reasoning reply request respond response short show solution solve step steps sure take
  task the then think thinking this thorough thoroughly through time to use user verify with without word work you your breath`.split(
    /\s+/,
  ),
);

function sentencesOf(problem: string | null, place: Place): string[] {
  const sentences = (problem ?? '').split(SENTENCE_END).map(plainText).filter(Boolean);
  return place === 'before' ? sentences : sentences.reverse();
}

/** The sentence with which most of a run's problems open. */
function commonOpening(traces: readonly RunTrace[], place: Place): string | undefined {
  const problems = [...new Set(traces.map(({ problem }) => problem))];
  const openings = groupBy(problems, (problem) => sentencesOf(problem, place)[0]);
  return [...openings].find(([, alike]) => 2 * alike.length > problems.length)?.[0];
}

function endingsOf(sides: Sides, place: Place): Ending {
  const root: Ending = { longer: new Map(), old: [], new: [] };
  for (const run of ['old', 'new'] as const) {
    for (const traces of groupBy(sides[run], ({ problemKey, field }) =>
      JSON.stringify([problemKey, field]),
    ).values()) {
      const { problem = null, contextDigest, field } = traces[0] ?? {};
      const question = {
        traces,
        path: [JSON.stringify([contextDigest, field]), ...sentencesOf(problem, place).reverse()],
      };
      let ending = root;
      for (const sentence of question.path) {
        const longer: Ending = ending.longer.get(sentence) ?? { longer: new Map(), old: [], new: [] };
        ending.longer.set(sentence, longer);
        (ending = longer)[run].push(question);
      }
    }
  }
  return root;
}

/** The longest endings that one question of each run has, and no other question that lacks a longer one. */
function candidatesIn(root: Ending): Candidate[] {
  const endings = [{ ending: root, depth: 0 }];
  for (const { ending, depth } of endings)
    for (const longer of ending.longer.values())
      if (longer.old.length > 0 && longer.new.length > 0) endings.push({ ending: longer, depth: depth + 1 });
  const taken = new Set<Question>();
  return endings.reverse().flatMap(({ ending, depth }) => {
    const [olds = [], news = []] = [ending.old, ending.new].map((all) =>
      all.filter((each) => !taken.has(each)),
    );
    const [old, now] = [olds[0], news[0]];
    if (depth < 2 || !old || !now || olds.length > 1 || news.length > 1) return [];
    taken.add(old).add(now);
    const prefixOf = ({ path }: Question): string[] => path.slice(depth).reverse();
    return {
      old,
      new: now,
      prefixes: [prefixOf(old), prefixOf(now)] as const,
      shared: old.path.slice(1, depth),
    };
  });
}

/** A whole question may gain any words that give it no new figure. Where both have a prefix, either may be the question. */
function addsOnlyInstructions({ prefixes: [old, now], shared }: Candidate): boolean {
  const changed = [
    ...old.filter((each) => !now.includes(each)),
    ...now.filter((each) => !old.includes(each)),
  ];
  const isAdded = old.length === 0 || now.length === 0;
  const isHarmless = (sentence: string): boolean =>
    isInstruction(sentence) || (isAdded && !FIGURE.test(sentence) && !sentence.endsWith('?'));
  return changed.every(isHarmless) && !shared.every(isInstruction);
}

function isInstruction(sentence: string): boolean {
  const words = sentence.toLowerCase().match(/[\p{L}\d']+/gu) ?? [];
  return PERSONA.test(sentence) || (words.length > 0 && words.every((word) => INSTRUCTION_WORDS.has(word)));
}
