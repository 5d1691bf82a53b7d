// A log's grade was given to one answer, and says nothing about the answer that an edit puts in its place.
import { finalAnswer } from '../maths/answers/final-answer';
import { answerLine, judgeOutcome } from '../maths/answers/outcome';
import type { TextEdit } from '../text/span';
import type { Trace } from '../trace/trace';

/** The trace, with its grade tied to the answer of the trace that was `graded`. */
export function withGradedAnswer<T extends Trace>(trace: T, graded: Trace = trace): T {
  if (trace.metadata.grade === null) return trace;
  const gradedAnswer = graded.metadata.gradedAnswer ?? answerLine(finalAnswer(graded));
  return { ...trace, metadata: { ...trace.metadata, gradedAnswer } };
}

/** The edits that take the grade out of the record, if it would otherwise decide the outcome of a new answer. */
export function oldGradeRemoval(before: Trace, after: Trace): readonly TextEdit[] {
  const { gradeRemoval } = before.metadata;
  if (!gradeRemoval) return [];
  const { answer, isGraded } = judgeOutcome(after);
  return isGraded && answerLine(answer) !== answerLine(finalAnswer(before)) ? gradeRemoval : [];
}
