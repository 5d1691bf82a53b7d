import { readFileSync } from 'node:fs';

/** What each runtime is given, as a JSON file. Each runs alone in a process, and prints a `Result`. */
export interface Contest {
  readonly threads: number;
  readonly rounds: number;
  readonly prompt: number[];
  readonly newTokens: number;
  /** The model as published, as we converted it, and as GGUF. */
  readonly published: string;
  readonly converted: string;
  readonly gguf: string;
  /** Where node-llama-cpp is installed. */
  readonly peers: string;
  /** PyTorch writes its log-probabilities after each token of the prompt here. */
  readonly reference: string;
}

export interface Result {
  readonly prefillSeconds: number;
  readonly decodeSeconds: number;
  readonly peakBytes: number;
}

export interface OurResult extends Result {
  readonly rescoreSeconds: number;
  readonly tenStepsSeconds: number;
  /** From PyTorch, after each token of the prompt. */
  readonly divergences: number[];
}

export function enter(run: (contest: Contest) => Promise<Result>): void {
  const contest = JSON.parse(readFileSync(process.argv[2] ?? '', 'utf8')) as Contest;
  void run(contest).then((result) => process.stdout.write(JSON.stringify(result), () => process.exit()));
}

/** The best time of several rounds, each after an untimed `prepare`. */
export async function bestSeconds(
  rounds: number,
  prepare: () => Promise<unknown>,
  work: () => Promise<unknown>,
): Promise<number> {
  let best = Infinity;
  for (let round = 0; round < rounds; round++) {
    await prepare();
    const start = performance.now();
    await work();
    best = Math.min(best, (performance.now() - start) / 1000);
  }
  return best;
}

export function peakBytes(): number {
  return process.resourceUsage().maxRSS * 1024;
}
