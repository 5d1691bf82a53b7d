import { z } from 'zod';
import { patternFault } from './pattern';

interface GateBase {
  /** The default is its question, or else its kind. */
  readonly name?: string;
  /** The default is `trace`. */
  readonly scope?: 'trace' | 'group';
  /** With the scope `group`, the share of a problem's samples that must meet it. The default is 1. */
  readonly share?: number;
}

export interface LengthGate extends GateBase {
  readonly kind: 'length';
  readonly maxSteps?: number;
  readonly maxCharacters?: number;
}

export interface PatternGate extends GateBase {
  readonly kind: 'pattern';
  /** In RE2's syntax. */
  readonly pattern: string;
  /** The default is `response`: all that the model wrote. */
  readonly in?: 'response' | 'thinking' | 'reply' | 'answer';
  readonly forbid?: boolean;
}

export interface QuestionGate extends GateBase {
  readonly kind: 'question';
  /** A judge must answer it with yes. */
  readonly question: string;
}

/** A pass or fail condition, as `steplint.jsonc` writes it. */
export type Gate =
  (GateBase & { readonly kind: 'has-answer' | 'no-proved-error' }) | LengthGate | PatternGate | QuestionGate;

const common = {
  name: z.string().trim().min(1).optional(),
  scope: z.enum(['trace', 'group']).optional(),
  share: z.number().gt(0).max(1).optional(),
};

const limit = z.int().positive().optional();

const gateSchema = z
  .discriminatedUnion('kind', [
    z.strictObject({ ...common, kind: z.literal('has-answer') }),
    z.strictObject({ ...common, kind: z.literal('no-proved-error') }),
    z.strictObject({ ...common, kind: z.literal('length'), maxSteps: limit, maxCharacters: limit }),
    z.strictObject({
      ...common,
      kind: z.literal('pattern'),
      pattern: z.string().min(1),
      in: z.enum(['response', 'thinking', 'reply', 'answer']).optional(),
      forbid: z.boolean().optional(),
    }),
    z.strictObject({ ...common, kind: z.literal('question'), question: z.string().trim().min(1) }),
  ])
  .superRefine((gate, context) => {
    const fault = faultOf(gate);
    if (fault !== null) context.addIssue(fault);
  });

export const gatesSchema = z.array(gateSchema).superRefine((gates, context) => {
  const repeated = gates.map(nameOf).find((name, index, names) => names.indexOf(name) < index);
  if (repeated !== undefined) context.addIssue(`Two gates are called "${repeated}". Give each its own name`);
});

export function nameOf(gate: Gate): string {
  return gate.name ?? (gate.kind === 'question' ? gate.question : gate.kind);
}

function faultOf(gate: Gate): string | null {
  if (gate.share !== undefined && gate.scope !== 'group') return 'A share needs "scope": "group"';
  if (gate.kind === 'length' && (gate.maxSteps ?? gate.maxCharacters) === undefined)
    return 'A length gate needs maxSteps or maxCharacters';
  return gate.kind === 'pattern' ? patternFault(gate.pattern) : null;
}
