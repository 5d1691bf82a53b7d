import { lockPassage, plainPassage } from '../../core/text/passage';
import { isCutOff } from '../endings';
import { usesTools } from '../chat/conversation';
import { promptOf } from '../chat/prompt';
import { runFactsIn } from '../chat/run-facts';
import { isContext, partsOf, problemAmong, type Draft, type Part } from '../draft';
import type { FieldMap } from '../field-map';
import { attemptsIn, problemIn, referenceIn, stepPassage, type Attempt } from '../fields/guess';
import { labelsIn, unsupportedIn } from '../fields/labels';
import { NAMES } from '../fields/names';
import { indexAsLetter, optionsIn, withOptions } from '../fields/options';
import { valueAtPath } from '../fields/paths';
import { contextIn, withPassages } from '../fields/passages';
import { ABSENT, type Value } from '../tree/value';

/** Any record, by the names of its fields or by the user's map. ProcessBench is one. */
export function readHomeMade(record: Value, map: FieldMap): Draft[] {
  const attempts = attemptsIn(record, map);
  const mapped = [map.answer, map.grade].map((path) => valueAtPath(record, path));
  const taken = [...attempts.flatMap(({ response, answer }) => [response, answer]), ...mapped];
  const shared = {
    prompt: promptOf(record, map),
    reference: referenceIn(record, taken),
    facts: factsOf(record),
    context: contextIn(record, map),
  };
  const severalFields = attempts.some(({ name }) => name !== attempts[0]?.name);
  return attempts.flatMap((attempt) => {
    const { holder, name, steps, response, answer } = attempt;
    // Records may be keyed by their ids, each with a problem of its own.
    const standsAlone = holder !== record && map.problem === undefined && problemIn(holder).exists;
    const prompt = standsAlone ? promptOf(holder) : shared.prompt;
    const reference = standsAlone ? referenceIn(holder, [response, answer]) : shared.reference;
    const field = severalFields && !standsAlone ? name : undefined;
    const facts = holder === record ? shared.facts : factsOf(holder, shared.facts);
    const samples = samplesOf(attempt);
    const options = optionsIn(standsAlone ? holder : record);
    const letter = indexAsLetter(reference, options);
    // A reply at the end of the prompt is the gold one, and not this attempt's.
    const given = prompt.at(-1)?.kind === 'reply' && !usesTools(prompt) ? prompt.filter(isContext) : prompt;
    const asked = given.map((part) =>
      part.kind === 'problem' ? { ...part, text: withOptions(part.text, options) } : part,
    );
    // A table saved by columns has a list of problems beside its list of responses.
    const problems =
      samples.length > 1 ? valueAtPath(record, map.problem).or(problemIn(holder)).passages : [];
    const isByColumn = problems.length === samples.length;
    const context = (holder === record || map.context !== undefined ? ABSENT : contextIn(holder)).or(
      shared.context,
    );
    return samples.map((parts, index): Draft => {
      const ofSample = (value: Value): Value =>
        value.type === 'list' ? value.at(index) : samples.length === 1 ? value : ABSENT;
      const verdict = ofSample(facts.correct);
      return {
        ...(usesTools([...prompt, ...parts]) && runFactsIn(holder, [])),
        id: standsAlone && !problemAmong(shared.prompt) ? (holder.named(NAMES.id).text ?? name) : undefined,
        field,
        problem: isByColumn ? problems[index] : undefined,
        parts: withPassages([...asked, ...parts], isByColumn ? context.at(index).or(context) : context),
        answer: answer?.passage,
        references: letter
          ? [letter]
          : (isByColumn ? ofSample(reference) : reference.or(shared.reference)).passages,
        model: facts.model.text,
        cutOff: isCutOff(ofSample(facts.finish)) || ofSample(facts.truncated).flag,
        grade: { isCorrect: verdict.flag, spans: [verdict.span] },
        labels: steps && labelsIn(holder, steps.items.length),
        unsupported: unsupportedIn(holder, response?.passage),
        listed: !response && steps?.items.every(({ type }) => type === 'string'),
        notes: field === undefined ? [] : [`Read from the field "${field}".`],
      };
    });
  });
}

type Facts = Readonly<Record<'model' | 'finish' | 'truncated' | 'correct', Value>>;

function factsOf(holder: Value, outer?: Facts): Facts {
  return {
    model: holder.named(NAMES.model).or(outer?.model),
    finish: holder.named(NAMES.finishReason).or(outer?.finish),
    truncated: holder.at('truncated').or(outer?.truncated),
    correct: holder.named(NAMES.grade).or(outer?.correct),
  };
}

/** A list of responses is several samples for one problem. */
function samplesOf({ steps = ABSENT, thinking = ABSENT, response = ABSENT }: Attempt): Part[][] {
  const given = steps.oneOrMany.map((step): Part => {
    // A null among the steps keeps its place.
    const text =
      stepPassage(step) ?? lockPassage(plainPassage('', step.span.start), 'The file has no text here.');
    return { kind: steps.type === 'list' ? 'step' : 'reply', text };
  });
  return Array.from({ length: Math.max(1, response.or(thinking).oneOrMany.length) }, (_, index) => [
    ...partsOf('thinking', thinking.oneOrMany[index]?.passage),
    ...given,
    ...partsOf('reply', response.oneOrMany[index]?.passage),
  ]);
}
