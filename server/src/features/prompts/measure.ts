import { judgeOutcome } from '../../core/maths/answers/outcome';
import type { Case } from './cases';
import type { Order, Scored } from './experiment';
import { readBack, type Answered } from './record';
import { newStepIn } from './replay';
import type { Sampler } from './sampler';
import type { Part } from './split';

/** A new answer to a problem. */
export interface Graded extends Scored {
  readonly of: Case;
  readonly read: Answered;
}

/** The prompts take turns, so that a server that drifts or a budget that ends treats them alike. */
export async function measure(
  sampler: Sampler,
  { problems, samples }: Part,
  order: Order,
): Promise<Graded[]> {
  const draws = problems.flatMap((problem) =>
    Array.from({ length: samples }, (_, sample) => sample).flatMap((sample) => {
      const of = problem[sample % problem.length];
      return of
        ? order.prompts.map((prompt) => ({ problem, of, prompt, name: `${order.name} ${sample}` }))
        : [];
    }),
  );
  const graded: Graded[] = [];
  for await (const { draw, reply, line } of sampler.sample(order.stage, draws, order.mostCalls)) {
    const { replay, job } = draw.of;
    try {
      const read = readBack(line, job);
      const isRight = replay
        ? !reply.isCutOff && newStepIn(read.turn, replay).matches
        : judgeOutcome(read.trace).outcome === 'correct';
      graded.push({ ...draw, read, isRight });
    } catch (error) {
      sampler.fail(draw.of, error);
    }
  }
  return graded;
}
