import { CircuitBreaker } from '../circuit-breaker';
import { retry } from '../retry';
import type { ModelJobs } from './model-process';
import type { ModelRunner, Tensors } from './model-runner';
import { ProcessDiedError, Subprocess } from './subprocess';

const MOST_DEATHS_IN_A_ROW = 3;

/** Runs small models, such as the built-in one, in one child process. */
export class ModelClient implements ModelRunner {
  readonly #breaker = new CircuitBreaker();
  readonly #process = new Subprocess<ModelJobs>({
    entry: 'models/onnx/model-process',
    name: 'The model process',
    // It only passes tensors along, and by default their garbage would grow it by 30 MB.
    nodeFlags: ['--max-semi-space-size=1', '--expose-gc'],
    concurrency: Infinity,
    hungAfterMs: 60_000,
    onDeath: (cause) =>
      this.#breaker.failed(new Error(`The model process keeps dying (${cause}).`), MOST_DEATHS_IN_A_ROW),
  });

  /** Null while no process runs. */
  get pid(): number | null {
    return this.#process.pid;
  }

  async run(modelFile: string, inputs: Tensors, signal?: AbortSignal): Promise<Tensors> {
    const attempt = (): Promise<Tensors> => {
      this.#breaker.throwIfOpen();
      return this.#process.run('run', { modelFile, inputs }, { signal });
    };
    // A run that has seen one death gets only one more try, since it may itself be the cause.
    const attemptsFor = (error: Error): number => (error instanceof ProcessDiedError ? 2 : 1);
    const outputs = await retry(attempt, { attemptsFor, firstWaitMs: 0, signal });
    this.#breaker.succeeded();
    return outputs;
  }

  /** Ends the process. A later run starts another. */
  stop(): void {
    this.#process.stop();
  }
}
