import { groundingOf } from '../../support/sentences';
import { shared } from './subject';

export const groundingIn = shared((subject) => groundingOf(subject, subject.memo));
