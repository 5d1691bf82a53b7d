import { z } from 'zod';
import { FIELD_ROLES } from '../formats/field-map';
import { gatesSchema } from '../core/gates/gate';
import { RULE_LEVELS } from '../core/verdict/policy';
import { RULES } from '../core/verdict/rules';

export const CONFIG_VERSION = 1;

export const fieldMapSchema = z.partialRecord(z.enum(FIELD_ROLES), z.string().min(1));

const levels = RULES.map(({ id, severity, summary }) => {
  const level = z.enum(RULE_LEVELS).optional().describe(`${summary} The default is "${severity}".`);
  return [id, level] as const;
});

const score = z.number().min(0).max(1).optional();

/** `steplint.jsonc`. `npm run generate` publishes it as media/steplint.schema.json. */
export const configSchema = z.strictObject({
  $schema: z.string().optional(),
  version: z
    .literal(CONFIG_VERSION, `This steplint reads only version ${CONFIG_VERSION}`)
    .default(CONFIG_VERSION),
  rules: z
    .strictObject(Object.fromEntries(levels))
    .default({})
    .describe('The level at which each rule is reported.'),
  thresholds: z
    .strictObject({
      warning: score.describe('A step that scores below this gets a warning.'),
      firstError: score.describe(
        'The best guess at the first error is the first step that scores below this.',
      ),
    })
    .default({})
    .describe("Limits on step scores, from 0 to 1, in place of the scorer's own or calibrated ones."),
  tolerance: z
    .number()
    .min(0)
    .lt(1, 'It is a share of the reference: write 0.01 for 1%')
    .optional()
    .describe(
      'A number within this share of its reference is right, as one within 1% is for 0.01. Rounding always is.',
    ),
  fields: z
    .record(z.string().min(1), fieldMapSchema)
    .default({})
    .describe('The fields of home-made formats, by a glob that is relative to this file.'),
  tools: z
    .record(z.string().min(1), z.strictObject({ readOnly: z.boolean() }))
    .default({})
    .describe("By a tool's name. Calls to a read-only tool are not compared with the expected calls."),
  gates: gatesSchema
    .default([])
    .describe('Conditions that a trace or a group must pass before it is ranked.'),
});

export type Config = z.infer<typeof configSchema>;
