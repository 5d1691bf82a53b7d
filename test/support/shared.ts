import { existsSync } from 'node:fs';
import path from 'node:path';

const sharedFolder = path.resolve(__dirname, '../../../shared');

export function sharedPath(...parts: string[]): string {
  return path.join(sharedFolder, ...parts);
}

/** A suite that needs the public data beside the checkout; it shows as pending without it. */
export const describeWithShared = existsSync(sharedFolder) ? describe : describe.skip;
