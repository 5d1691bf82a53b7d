import { finalAnswer } from '../../maths/answers/final-answer';
import { readOptions } from '../../maths/answers/options';
import { shared } from '../subject';

export const answerOf = shared(finalAnswer);

export const optionsOf = shared(({ problem }) => readOptions(problem?.text ?? ''));
