import { type Fields } from '../../../protocol/vocabulary';
import type { Question } from '../calls/question';
import { fieldsIn } from '../replies/json';
import { paragraphs, splitThinking } from '../replies/thinking';
import { UNTRUSTED_NOTICE } from './tags';
import { objectOf, type Schema } from './schema';

interface JsonTask<T> extends Pick<Question<T>, 'messages' | 'length'> {
  /** Those of the reply's object. */
  readonly fields: Readonly<Record<string, Schema>>;
  readonly steps?: readonly number[];
  readonly reminder?: string | null;
  /** Gets the reply's last object, and the reply without its thinking. */
  readonly read: (fields: Fields, answer: string) => T | null;
}

export const JSON_REMINDER =
  'That could not be read. Reply again, briefly, with only the JSON object asked for.';

/** A question that is answered by one JSON object. */
export function jsonQuestion<T>({ fields, read, ...question }: JsonTask<T>): Question<T> {
  return {
    steps: [],
    reminder: JSON_REMINDER,
    ...question,
    schema: objectOf(fields),
    read(reply) {
      const { answer } = splitThinking(reply);
      return read(fieldsIn(answer), answer);
    },
  };
}

export function conversation(role: string, ...task: readonly (string | null)[]): Question<never>['messages'] {
  return [
    { role: 'system', content: paragraphs(role, UNTRUSTED_NOTICE) },
    { role: 'user', content: paragraphs(...task) },
  ];
}
