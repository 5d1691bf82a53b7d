import type { JsonFormat } from './format';

/** Tried in order. A record that none of them claims is read by the names of its fields. */
export const JSON_FORMATS: readonly JsonFormat[] = [];
