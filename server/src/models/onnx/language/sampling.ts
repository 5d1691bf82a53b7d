export interface Sampling {
  readonly temperature: number;
  readonly topK: number | null;
  readonly topP: number | null;
}

/** Tokens this many nats behind the best are never drawn, which spares sorting the vocabulary. */
const NEGLIGIBLE = 16;

/** Draws a token. `random` is from 0 up to 1. */
export function sampleToken(logits: Float32Array, sampling: Sampling, random: number): number {
  const { temperature, topK, topP } = sampling;
  const [best = 0] = likeliest(logits, 1);
  if (temperature <= 0) return best;
  const top = logits[best] ?? 0;
  const candidates: { token: number; weight: number }[] = [];
  for (let token = 0; token < logits.length; token++) {
    const gap = ((logits[token] ?? 0) - top) / temperature;
    if (gap > -NEGLIGIBLE) candidates.push({ token, weight: Math.exp(gap) });
  }
  if (topK !== null || topP !== null) candidates.sort((a, b) => b.weight - a.weight);
  let total = 0;
  const running = candidates.slice(0, topK ?? undefined).map(({ weight }) => (total += weight));
  const nucleus = running.find((sum) => sum >= (topP ?? 1) * total) ?? total;
  return candidates[running.findIndex((sum) => sum > random * nucleus)]?.token ?? best;
}

/** The tokens with the highest logits, best first. */
export function likeliest(logits: Float32Array, count: number): number[] {
  const best: number[] = [];
  let bar = -Infinity;
  for (let token = 0; token < logits.length; token++) {
    if (!((logits[token] ?? 0) > bar)) continue;
    best.push(token);
    best.sort((a, b) => (logits[b] ?? 0) - (logits[a] ?? 0)).splice(count);
    if (best.length === count) bar = logits[best[count - 1] ?? 0] ?? 0;
  }
  return best;
}

/** What to subtract from a logit to get a log-probability. */
export function logSumExp(logits: Float32Array): number {
  const top = logits[likeliest(logits, 1)[0] ?? 0] ?? 0;
  let sum = 0;
  for (let token = 0; token < logits.length; token++) sum += Math.exp((logits[token] ?? 0) - top);
  return top + Math.log(sum);
}
