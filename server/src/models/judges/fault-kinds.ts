import { isFields } from '../../protocol/vocabulary';
import { brief } from '../../core/text/brief';
import type { Question } from './calls/question';
import { conversation, jsonQuestion } from './prompts/json-question';
import { arrayOf, objectOf, TEXT, WHOLE_NUMBER } from './prompts/schema';
import { tagged } from './prompts/tags';
import { listOf, textOf } from './replies/json';

const MOST_KINDS = 8;
const LONGEST_NAME = 80;

const ROLE = `You advise a prompt engineer. Each numbered fault below is a reviewer's critique of one response by a language model. Sort the faults into a few kinds, so that one change to the prompt could prevent all the faults of a kind.
Reply with one JSON object. Its "kinds" list has at most ${MOST_KINDS} entries, each with:
- name: what the model does wrong, in three to eight words that start with a verb, such as "Ignores a condition of the question". It holds no detail of any one problem.
- faults: the numbers of the faults of that kind. Put each fault in exactly one kind.`;

/** Gives each critique the name of its kind, or null where the judge left it out. The first kind to claim one has it. */
export function kindsQuestion(
  critiques: readonly string[],
  known: readonly string[],
): Question<(string | null)[]> {
  const faults = critiques.map((text, index) => tagged('fault', text, `number="${index + 1}"`));
  const earlier =
    known.length === 0
      ? null
      : `Other faults were sorted into these kinds. Where one fits a fault well, use its name exactly.\n${tagged('notes', known.join('\n'))}`;
  const kind = objectOf({ name: TEXT, faults: arrayOf(WHOLE_NUMBER, critiques.length, 1) });
  return jsonQuestion({
    messages: conversation(ROLE, ...faults, earlier, `Sort faults 1 to ${critiques.length} into kinds.`),
    fields: { kinds: arrayOf(kind, Math.min(MOST_KINDS, critiques.length), 1) },
    length: 'short',
    read(fields) {
      const kinds = listOf(fields['kinds'])
        .filter(isFields)
        .map((entry) => ({ name: nameIn(entry['name']), numbers: listOf(entry['faults']).map(numberIn) }));
      const names = critiques.map(
        (_, index) => kinds.find(({ name, numbers }) => name && numbers.includes(index + 1))?.name ?? null,
      );
      return names.some((name) => name !== null) ? names : null;
    },
  });
}

function nameIn(value: unknown): string | null {
  const name = brief(textOf(value) ?? '', LONGEST_NAME).replace(/\.$/, '');
  return /[\p{L}\d]/u.test(name)
    ? name.replace(/^\p{Ll}(?![\w]*[_A-Z])/u, (first) => first.toUpperCase())
    : null;
}

function numberIn(value: unknown): number {
  return typeof value === 'number' || typeof value === 'string' ? Number(value) : NaN;
}
