/** What a model made of a run of tokens. Each array has one row for each token. */
export interface Reading {
  /** The states at the tapped layers, in the manifest's order, and then the final normed state. */
  readonly states: readonly Float32Array[];
  /** A reward model's two labels, or a causal model's logits for the tapped tokens as the token that comes next. */
  readonly logits: Float32Array;
}

/** Tokens that are read together. */
export type Segment = readonly number[];
