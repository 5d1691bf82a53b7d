import { z } from 'zod';
import { configSchema } from '../server/src/workspace/config-schema';

/** The text of media/steplint.schema.json. */
export function configSchemaText(): string {
  const schema = z.toJSONSchema(configSchema, { io: 'input', target: 'draft-7' });
  return `${JSON.stringify({ title: 'steplint.jsonc', allowTrailingCommas: true, ...schema }, null, 2)}\n`;
}
