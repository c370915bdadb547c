import { Worker } from 'node:worker_threads';
import type { Jobs, Setup } from './worker.ts';

/** Time to start the thread and to write the store, which `--timeout-ms` does not count. */
const SPARE_MS = 10_000;
const LONGEST_TIMER_MS = 2 ** 31 - 1;

type Answer = { readonly value?: unknown; readonly fault?: string };

/** Runs the jobs of `worker.ts`. The thread starts with the first job, and again after a crash. */
export class Thread {
  readonly #file: string;
  readonly #setup: Setup;
  readonly #waiting = new Map<number, (answer: Answer) => void>();
  #worker: Worker | undefined;
  #lastId = 0;

  constructor(file: string, setup: Setup) {
    this.#file = file;
    this.#setup = setup;
  }

  /** Rejects if the job fails, if the thread dies, or if there is no answer in time. */
  async run<Name extends keyof Jobs>(
    name: Name,
    ...args: Parameters<Jobs[Name]>
  ): Promise<Awaited<ReturnType<Jobs[Name]>>> {
    const id = ++this.#lastId;
    this.#worker ??= this.#start();
    this.#worker.postMessage({ id, name, args });
    const deadlineMs = Math.min(this.#setup.settings.timeoutMs + SPARE_MS, LONGEST_TIMER_MS);
    const timer = setTimeout(() => this.#waiting.get(id)?.({ fault: 'it took too long' }), deadlineMs);
    const { value, fault } = await new Promise<Answer>((resolve) => this.#waiting.set(id, resolve));
    clearTimeout(timer);
    this.#waiting.delete(id);
    if (fault !== undefined) throw new Error(fault);
    return value as Awaited<ReturnType<Jobs[Name]>>;
  }

  async close(): Promise<void> {
    if (this.#worker) await this.run('close').catch(() => {});
    await this.#worker?.terminate();
  }

  #start(): Worker {
    const worker = new Worker(this.#file, { workerData: this.#setup });
    worker.on('message', ({ id, ...answer }) => this.#waiting.get(id)?.(answer));
    worker.on('error', ({ message }) => {
      this.#worker = undefined;
      for (const answer of this.#waiting.values()) answer({ fault: message });
    });
    return worker;
  }
}
