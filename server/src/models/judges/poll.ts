import type { Effort } from '../../protocol/critique';
import { groupBy } from '../../core/text/group-by';
import { NotAsked } from './calls/consultation';
import { continued, type Ask } from './calls/question';
import type { JudgeInput, VerdictQuestion } from './methods/method';
import { tagged } from './prompts/tags';
import type { ParsedReply } from './replies/opinion';
import { splitThinking } from './replies/thinking';
import { verify, type DroppedVote, type Vote } from './verify';

/** One reply, verified. */
export interface Ballot extends Pick<ParsedReply, 'rubric'> {
  readonly votes: readonly (Vote | DroppedVote)[];
  readonly text: string;
}

export interface Poll {
  readonly ballots: readonly Ballot[];
  /** Each ballot has seen the one before, so the last one decides. */
  readonly isSequential: boolean;
  /** Why a ballot is missing. */
  readonly failures: readonly unknown[];
}

export const SAMPLES: Readonly<Record<Effort, { readonly fewest: number; readonly most: number }>> = {
  quick: { fewest: 1, most: 1 },
  recheck: { fewest: 2, most: 3 },
  vote: { fewest: 2, most: 3 },
  thorough: { fewest: 3, most: 7 },
};

/** Keeps an odd count, and so makes a tie unlikely. */
const LATER_WAVE = 2;

/** Asks until the verdicts agree or the effort is spent. Never rejects. */
export function poll(question: VerdictQuestion, input: JudgeInput, effort: Effort, ask: Ask): Promise<Poll> {
  const checked: VerdictQuestion = {
    ...question,
    objection: (parsed) => (question.reminder === null ? null : objectionTo(parsed, input)),
  };
  const cast = async (messages: VerdictQuestion['messages'], sample: number): Promise<Ballot> => {
    const { value, reply } = await ask({ ...checked, messages }, sample);
    const { thinking, answer } = splitThinking(reply);
    const votes = value.opinions.map((opinion) => verify(opinion, input));
    // Where the verdicts lie in the thinking, a later turn needs that too.
    return { votes, rubric: value.rubric, text: question.schema ? answer : `${thinking}\n${answer}`.trim() };
  };
  return effort === 'recheck' ? recheck(question, cast) : vote(question, cast, effort);
}

/** All that the cache holds on a question, whatever effort it was asked with. */
export async function recallPoll(question: VerdictQuestion, input: JudgeInput, recall: Ask): Promise<Poll> {
  const rechecked = await poll(question, input, 'recheck', recall);
  if (rechecked.ballots.length === 0) return rechecked;
  const voted = await poll(question, input, 'thorough', recall);
  const fuller = voted.ballots.length >= rechecked.ballots.length ? voted : rechecked;
  return { ...fuller, failures: fuller.failures.filter((failure) => !(failure instanceof NotAsked)) };
}

/** Those that count, and those that were dropped. */
export function votesOn(step: number, ballots: readonly Ballot[]): [Vote[], DroppedVote[]] {
  const all = ballots.flatMap(({ votes }) => votes).filter((each) => each.step === step);
  return [all.filter((each) => 'verdict' in each), all.filter((each) => 'fault' in each)];
}

type Cast = (messages: VerdictQuestion['messages'], sample: number) => Promise<Ballot>;

async function vote({ messages, steps }: VerdictQuestion, cast: Cast, effort: Effort): Promise<Poll> {
  const { fewest, most } = SAMPLES[effort];
  const ballots: Ballot[] = [];
  const failures: unknown[] = [];
  for (let asked = 0; asked < most;) {
    const size = Math.min(asked === 0 ? fewest : LATER_WAVE, most - asked);
    const wave = Array.from({ length: size }, () => cast(messages, asked++));
    const before = ballots.length;
    for (const result of await Promise.allSettled(wave)) {
      if (result.status === 'fulfilled') ballots.push(result.value);
      else failures.push(result.reason);
    }
    const isSettled = (step: number): boolean => isDecided(ballots, step, fewest, most - asked);
    if (ballots.length === before || steps.every(isSettled)) break;
  }
  return { ballots, failures, isSequential: false };
}

/** Enough votes agree, or those still to come could not overturn the lead. */
function isDecided(ballots: readonly Ballot[], step: number, enough: number, toCome: number): boolean {
  const [votes, dropped] = votesOn(step, ballots);
  const counts = [...groupBy(votes, ({ verdict }) => verdict).values()].map(({ length }) => length);
  const [lead = 0, next = 0] = counts.sort((a, b) => b - a);
  const isIgnored = ballots.length >= enough && votes.length + dropped.length === 0;
  return isIgnored || (lead >= enough && next === 0) || lead - next > toCome;
}

async function recheck(question: VerdictQuestion, cast: Cast): Promise<Poll> {
  const ballots: Ballot[] = [];
  let { messages } = question;
  try {
    while (ballots.length < SAMPLES.recheck.most) {
      const [previous, ballot] = [ballots.at(-1), await cast(messages, 0)];
      ballots.push(ballot);
      if (previous && verdictsOf(previous) === verdictsOf(ballot)) break;
      messages = continued(messages, ballot.text, question.recheck);
    }
    return { ballots, failures: [], isSequential: true };
  } catch (error) {
    return { ballots, failures: [error], isSequential: true };
  }
}

function verdictsOf({ votes }: Ballot): string {
  return votes.map((each) => `${each.step}:${'verdict' in each ? each.verdict : each.fault}`).join();
}

/** The prompt has already told the judge of any proof, so there is nothing new to say about that. */
function objectionTo({ opinions }: ParsedReply, input: JudgeInput): string | null {
  const faults = opinions.flatMap((opinion) => {
    const vote = verify(opinion, input);
    return 'fault' in vote && vote.fault !== 'contradicts-proof'
      ? `Step ${vote.step + 1}: ${vote.dropped}`
      : [];
  });
  if (faults.length === 0) return null;
  return `Your reply was checked:\n${tagged('calculator', faults.join('\n'))}\nThink again with this in mind, and give the whole JSON object again.`;
}
