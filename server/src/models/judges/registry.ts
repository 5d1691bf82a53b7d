import type { MethodName } from '../../protocol/critique';
import type { Method } from './methods/method';
import { genprm } from './methods/genprm';
import { mixed } from './methods/mixed';
import { principles } from './methods/principles';
import { stepwise } from './methods/stepwise';
import { thinkprm } from './methods/thinkprm';
import { whole } from './methods/whole';

export const methods: Readonly<Record<MethodName, Method>> = {
  stepwise,
  whole,
  principles,
  mixed,
  genprm,
  thinkprm,
};
