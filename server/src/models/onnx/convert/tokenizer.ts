import { randomUUID } from 'node:crypto';
import path from 'node:path';
import { Template } from '@huggingface/jinja';
import { Tokenizer } from '@huggingface/tokenizers';
import { z } from 'zod';
import type { ChatMessage } from '../../../protocol/chat';
import { reasonOf } from '../../../core/errors';
import { readJsonFile, readOptionalText } from './json-file';

export const TOKENIZER_FILES = [
  'tokenizer.json',
  'tokenizer_config.json',
  'special_tokens_map.json',
  'chat_template.jinja',
] as const;

/** Text, or the id of a marker token such as `<|im_end|>`. */
export type Piece = string | number;

const addedToken = z.looseObject({ id: z.int(), content: z.string(), special: z.boolean().optional() });
const definition = z.looseObject({
  added_tokens: z.array(addedToken).default([]),
  model: z.looseObject({ unk_token: z.string().nullish() }),
});
const tokenName = z.string().or(z.object({ content: z.string() }).transform(({ content }) => content));
const namedTemplate = z.object({ name: z.string(), template: z.string() });
const settings = z.object({
  bos_token: tokenName.nullish(),
  eos_token: tokenName.nullish(),
  pad_token: tokenName.nullish(),
  unk_token: tokenName.nullish(),
  chat_template: z.string().or(z.array(namedTemplate)).nullish(),
});

type AddedToken = z.infer<typeof addedToken>;

/** Some publishers do not flag their markers as special, such as DeepSeek its `<｜User｜>`. */
const LOOKS_LIKE_MARKER = /^<.+>$|^\[.+\]$/;

/** Reads the tokenizer of a Hugging Face folder, or of a converted one. */
export async function loadTokenizer(folder: string): Promise<TextTokenizer> {
  const [main, config, specials, template] = TOKENIZER_FILES;
  const json = await readJsonFile(path.join(folder, main));
  const named = await readJsonFile(path.join(folder, specials), {});
  const configured = await readJsonFile(path.join(folder, config), {});
  // Git on Windows may have changed its line ends.
  const chatTemplate = (await readOptionalText(path.join(folder, template)))?.replaceAll('\r\n', '\n');
  try {
    const all = { ...settings.parse(named), ...settings.parse(configured) };
    all.chat_template = chatTemplate ?? all.chat_template;
    return new TextTokenizer(definition.parse(json), all);
  } catch (error) {
    const reason = error instanceof z.ZodError ? z.prettifyError(error) : reasonOf(error);
    throw new Error(`The tokenizer in ${folder} cannot be used: ${reason}`, { cause: error });
  }
}

/** A tokenizer for which text is always text: a marker comes only from its id, or from the chat template. */
export class TextTokenizer {
  readonly #tokenizer: Tokenizer;
  readonly #settings: z.infer<typeof settings>;
  readonly #markers: ReadonlyMap<string, number>;
  readonly #markerPattern: RegExp;
  /** The library finds markers in any text, so it is given them under names that no text holds. */
  readonly #secret = `\uFDD0${randomUUID()}`;

  constructor(json: z.infer<typeof definition>, named: z.infer<typeof settings>) {
    const isMarker = ({ special, content }: AddedToken): boolean =>
      special || LOOKS_LIKE_MARKER.test(content);
    const markers = json.added_tokens.filter(isMarker);
    const renamed = markers.map((each) => ({ ...each, content: this.#aliasOf(each.id), normalized: false }));
    const added_tokens = [...renamed, ...json.added_tokens.filter((token) => !isMarker(token))];
    this.#tokenizer = new Tokenizer({ ...json, added_tokens }, { unk_token: json.model.unk_token });
    this.#settings = named;
    this.#markers = new Map(markers.map(({ content, id }) => [content, id]));
    const longestFirst = [...this.#markers.keys()].sort((a, b) => b.length - a.length);
    const alternatives = longestFirst.map((marker) => marker.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'));
    this.#markerPattern = new RegExp(`(${alternatives.join('|') || '(?!)'})`, 'g');
  }

  get beginToken(): number | null {
    return this.idOf(this.#settings.bos_token ?? '');
  }

  get endToken(): number | null {
    return this.idOf(this.#settings.eos_token ?? '');
  }

  idOf(token: string): number | null {
    return this.#markers.get(token) ?? this.#tokenizer.token_to_id(token) ?? null;
  }

  /** Adds no token of its own at either end. */
  encode(...pieces: readonly Piece[]): number[] {
    const text = pieces.map((piece) => (typeof piece === 'string' ? piece : this.#aliasOf(piece))).join('');
    // Without a token for the unknown, what the vocabulary lacks is dropped, as in Python.
    return this.#tokenizer.encode(text, { add_special_tokens: false }).ids.filter(Number.isInteger);
  }

  decode(tokens: readonly number[]): string {
    // A model's vocabulary is often padded beyond its tokenizer's.
    const known = tokens.filter((token) => this.#tokenizer.id_to_token(token) !== undefined);
    if (known.length === 0) return '';
    return this.#tokenizer
      .decode(known, { clean_up_tokenization_spaces: false })
      .replace(new RegExp(`${this.#secret}(\\d+);`, 'g'), (_, id: string) => this.#markerOf(Number(id)));
  }

  /** For text of our own, in which markers are meant as markers. */
  withMarkers(text: string): Piece[] {
    const pieces = text.split(this.#markerPattern).filter((piece) => piece !== '');
    return pieces.map((piece) => this.#markers.get(piece) ?? piece.replaceAll(this.#secret, ''));
  }

  /** The conversation in the model's chat template. `opensReply` adds the start of the assistant's turn. */
  chat(messages: readonly ChatMessage[], opensReply: boolean): Piece[] {
    const { chat_template: templates, ...tokens } = this.#settings;
    const template = Array.isArray(templates)
      ? templates.find(({ name }) => name === 'default')?.template
      : templates;
    if (!template) throw new Error('The model has no chat template.');
    const broken = (marker: string): string => marker.slice(0, 1) + this.#secret + marker.slice(1);
    const defused = messages.map(({ role, content }) => ({
      role,
      content: content.replace(this.#markerPattern, broken),
    }));
    const variables = { ...tokens, messages: defused, add_generation_prompt: opensReply };
    return this.withMarkers(new Template(template).render(variables));
  }

  #aliasOf(id: number): string {
    return `${this.#secret}${id};`;
  }

  #markerOf(id: number): string {
    return [...this.#markers].find(([, known]) => known === id)?.[0] ?? '';
  }
}
