/** The model is of a kind that cannot be run exactly. The message names what is in the way. */
export class UnsupportedModelError extends Error {}
