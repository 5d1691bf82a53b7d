import type { Reasoning } from '../trace/trace';

/** A trace under examination, with the readings that several checks share. */
export type Subject = Reasoning;
