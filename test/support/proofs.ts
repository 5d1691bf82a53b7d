import { gatherEvidence } from '../../server/src/core/checks/evidence';
import { applyEdits } from '../../server/src/core/text/span';
import { reasoningOf } from './reasoning';

/** The errors that the checks prove in some steps, each with the text that it underlines. */
export function errorsIn(steps, problem = 'Work it out.', answer?) {
  const reasoning = reasoningOf(problem, [steps].flat(), answer);
  return gatherEvidence(reasoning)
    .findings.filter(({ severity }) => severity === 'error')
    .map((finding) => {
      const { text } = finding.place === 'answer' ? reasoning.answer : reasoning.steps[finding.place];
      return { ...finding, quote: text.slice(finding.span.start, finding.span.end) };
    });
}

/** The steps, then the answer if there is one, after the first error's fix is carried through. */
export function fixed(steps, problem?, answer?) {
  const [{ fix }] = errorsIn(steps, problem, answer);
  const edit = (text, place) =>
    applyEdits(
      text,
      [...fix.edits, ...fix.carried].filter((one) => one.place === place),
    );
  return [...[steps].flat().map(edit), ...(answer === undefined ? [] : [edit(answer, 'answer')])];
}
