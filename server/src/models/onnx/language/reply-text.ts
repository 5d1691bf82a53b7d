const BROKEN_CHARACTER = '\uFFFD';
/** A character has at most four bytes, so a longer run of broken ones is what the model meant. */
const MAX_PENDING = 4;

/** A reply's text as its tokens come. It never gives out half a character, or any part of a stop string. */
export class ReplyText {
  readonly #decode: (tokens: readonly number[]) => string;
  readonly #stops: readonly string[];
  /** Some tokenizers drop the space of a token that comes first, so each is decoded behind those before it. */
  #previous: number[] = [];
  #pending: number[] = [];
  #given = 0;
  text = '';
  isStopped = false;

  constructor(decode: (tokens: readonly number[]) => string, stops: readonly string[]) {
    this.#decode = decode;
    this.#stops = stops.filter((stop) => stop !== '');
  }

  /** Gives the text that the token completes. */
  add(token: number): string {
    this.#pending.push(token);
    const both = this.#decode([...this.#previous, ...this.#pending]);
    const piece = both.slice(this.#decode(this.#previous).length);
    if (piece.endsWith(BROKEN_CHARACTER) && this.#pending.length < MAX_PENDING) return '';
    [this.#previous, this.#pending] = [this.#pending, []];
    const start = this.text.length;
    this.text += piece;
    const ends = this.#stops.map((stop) => this.text.indexOf(stop, this.#given)).filter((at) => at >= 0);
    this.isStopped = ends.length > 0;
    this.text = this.text.slice(0, Math.min(...ends));
    return this.text.slice(start);
  }

  /** The text since the last call that is sure to stay. */
  takeSettled(): string {
    const mayStop = (at: number): boolean => this.#stops.some((stop) => stop.startsWith(this.text.slice(at)));
    let end = this.#given;
    while (end < this.text.length && !mayStop(end)) end += 1;
    return this.#takeUpTo(end);
  }

  takeRest(): string {
    return this.#takeUpTo(this.text.length);
  }

  #takeUpTo(end: number): string {
    const piece = this.text.slice(this.#given, end);
    this.#given = end;
    return piece;
  }
}
