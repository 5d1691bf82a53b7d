import { isBlank } from '../../core/text/lines';
import type { Tokens } from '../../protocol/vocabulary';
import { note, NOTES, type Part } from '../draft';
import { isBlocked } from '../endings';
import type { Value } from '../tree/value';
import { showsThinking } from './conversation';

/** The usage that a response or a message reports. */
export function usageIn(holder: Value): Value {
  const own = holder.firstOf('usage', 'usageMetadata', 'usage_metadata');
  return own.or(holder.at('response_metadata').firstOf('token_usage', 'usage'));
}

/** The sum of any vendors' usage objects. Undefined if they count nothing. */
export function tokensOf(...usages: readonly Value[]): Tokens | undefined {
  let [input, output, total] = [0, 0, 0];
  for (const usage of usages) {
    const count = (names: readonly string[]): number => usage.named(names).number ?? 0;
    const read = count(INPUT) + CACHED.reduce((sum, name) => sum + count([name]), 0);
    const written = count(OUTPUT) + count(THOUGHTS);
    input += read;
    output += written;
    total += count(TOTAL) || read + written;
  }
  if (total === 0) return undefined;
  return input + output > 0 ? { total, input, output } : { total };
}

/** A note on why a reply shows no thinking, where its finish reason or its bill tells. */
export function unseenThinking(parts: readonly Part[], usage: Value, finish = ''): Part[] {
  const tells = (part: Part): boolean =>
    part.kind === 'note' ? EXPLAINED.includes(part.note) : showsThinking([part]);
  const isSilent = !parts.some(
    (part) => (part.kind === 'reply' || part.kind === 'thinking') && !isBlank(part.text.text),
  );
  if (isBlocked(finish) && isSilent) return [note(NOTES.blocked)];
  return hasReasoned(usage) && !parts.some(tells) ? [note(NOTES.withheld)] : [];
}

const EXPLAINED: readonly string[] = [NOTES.encrypted, NOTES.redacted];

function hasReasoned(usage: Value): boolean {
  const details = usage.named(['completiontokensdetails', 'outputtokensdetails', 'outputtokendetails']);
  return [usage, details].some(
    (each) => (each.named([...THOUGHTS, 'reasoningtokens', 'reasoning']).number ?? 0) > 0,
  );
}

const INPUT = ['inputtokens', 'prompttokens', 'prompttokencount', 'totalinputtokens', 'input', 'prompt'];
const OUTPUT = [
  'outputtokens',
  'completiontokens',
  'candidatestokencount',
  'totaloutputtokens',
  'output',
  'completion',
];
const TOTAL = ['totaltokens', 'totaltokencount', 'total'];
/** Anthropic and Bedrock count these apart from the input, and Gemini its thoughts apart from the output. */
const CACHED = ['cachereadinputtokens', 'cachecreationinputtokens', 'cachewriteinputtokens'];
const THOUGHTS = ['thoughtstokencount', 'totalthoughttokens'];
