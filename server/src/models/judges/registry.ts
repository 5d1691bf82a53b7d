import type { MethodName } from '../../protocol/critique';
import type { Reasoning } from '../../core/trace/trace';
import type { Budget } from './calls/context-size';
import { auto } from './methods/auto';
import type { Method } from './methods/method';
import { genprm } from './methods/genprm';
import { mixed } from './methods/mixed';
import { principles } from './methods/principles';
import { stepwise } from './methods/stepwise';
import { thinkprm } from './methods/thinkprm';
import { whole } from './methods/whole';

const methods: Readonly<Record<Exclude<MethodName, 'auto'>, Method>> = {
  stepwise,
  whole,
  principles,
  mixed,
  genprm,
  thinkprm,
};

/** `auto` has a second, narrow method, so that a question about one step does not wait for verdicts on dozens. */
export function methodsFor(name: MethodName, reasoning: Reasoning, budget: Budget): Method[] {
  return name === 'auto' ? [auto(reasoning, budget), stepwise] : [methods[name]];
}
