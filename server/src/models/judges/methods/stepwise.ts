import type { ChatReply } from '../../../protocol/chat';
import { chunksOf } from './chunks';
import { longestMaterial } from './history';
import type { Inquiry, Method } from './method';
import { traceMaterial } from '../prompts/material';
import { verdictQuestion } from './verdict-question';
import type { ParsedReply } from '../replies/opinion';
import { readOpinions } from '../replies/read-opinions';
import { locateQuote } from '../replies/quotes';

/** No step has this index, so only a verdict that names no step is read for it. */
const THE_CHUNK = Number.MAX_SAFE_INTEGER;

const APPROACH =
  'Take the steps before as given. First analyse what is being attempted, then verify each claim and calculation against the problem and those steps, and only then decide.';

/** After GenPRM and StepWiser. The judge never sees what comes later. */
export const stepwise: Method = {
  groups: chunksOf,
  question(inquiry) {
    const { reasoning, steps, room } = inquiry;
    const material = traceMaterial(reasoning, { room: Math.min(room, longestMaterial(reasoning)), steps });
    const question = verdictQuestion(inquiry, { material, approach: APPROACH });
    return { ...question, read: (reply) => question.read(reply) ?? readChunkVerdict(reply, inquiry) };
  },
};

/** One verdict on a whole chunk: a pass holds for each step, and a fault for the step that it quotes. */
function readChunkVerdict(reply: ChatReply, { reasoning, steps }: Inquiry): ParsedReply | null {
  const opinion = readOpinions(reply, { reasoning, steps: [THE_CHUNK] })?.opinions[0];
  if (!opinion) return null;
  const { quote, verdict } = opinion;
  const quoted = steps.find(
    (step) => quote !== null && locateQuote(quote, reasoning.steps[step]?.text ?? ''),
  );
  if (verdict === 'incorrect' || (quote !== null && quoted === undefined)) {
    return quoted === undefined ? null : { opinions: [{ ...opinion, step: quoted }] };
  }
  return { opinions: steps.map((step) => ({ ...opinion, step, quote: step === quoted ? quote : null })) };
}
