import { finalAnswer } from '../../maths/answers/final-answer';
import { readOptions } from '../../maths/answers/options';
import { shared } from '../subject/subject';

export const answerOf = shared((subject) => finalAnswer(subject, subject.memo));

export const optionsOf = shared(({ problem, memo }) => memo.read(readOptions, problem?.text ?? ''));
