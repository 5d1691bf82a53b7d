/** What a model made of a run of tokens. Each array has one row for each token. */
export interface Activations {
  /** The states at the tapped layers, in the manifest's order, and then the final normed state. */
  readonly states: readonly Float32Array[];
  /** A reward model's two labels, or a causal model's logits for the tapped tokens as the token that comes next. */
  readonly logits: Float32Array;
}

/** Tokens that are read together. */
export type Segment = readonly number[];

/** Bounds a run's working memory, and the wait for a cancellation. */
const MAX_RUN_TOKENS = 128;

/** The parts of a segment that go through the network at once. */
export function runsOf(segment: Segment): Segment[] {
  const length = Math.ceil(segment.length / MAX_RUN_TOKENS);
  return Array.from({ length }, (_, run) => segment.slice(run * MAX_RUN_TOKENS, (run + 1) * MAX_RUN_TOKENS));
}
