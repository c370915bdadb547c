import { toBytes } from '../base/bytes.ts';
import type { Clock } from '../base/clock.ts';
import { messageOf } from '../base/errors.ts';
import { flagOf } from '../base/option-names.ts';
import { startOf } from '../base/text.ts';
import type { CompressSettings } from '../options/compress.ts';
import { type Family, LimitReached, type ReduceOptions, type Reduction, SAMPLE_CHARS } from '../reduce/contract.ts';
import { type Route, route } from '../reduce/route.ts';
import { Ends } from '../reduce/text/ends.ts';
import { type Block, createScreen, type Screen } from '../secrets/screen.ts';
import type { OriginalWriter } from './keep.ts';
import { type CompressRequest, largestBudget, questionOf } from './request.ts';

/** Up to here the original stays in memory, so that it can be printed if shortening fails. */
const HELD_BYTES = 16 * 2 ** 20;
const STEP_BYTES = 1 << 18;

/** A source that runs a program may return its exit code, which is known only once the output has ended. */
export type ByteSource = AsyncIterable<Uint8Array, unknown> | Iterable<Uint8Array>;

export type LinePatterns = Pick<ReduceOptions, 'keep' | 'drop'>;

/** Why the reducer was given up: a limit, by its option, or a fault of ours. */
export type Trouble = { readonly limit: string } | { readonly fault: string };

type Content =
  | { readonly kind: 'reduced'; readonly reduction: Reduction }
  | { readonly kind: 'protected'; readonly reason: string }
  | { readonly kind: 'binary' }
  | { readonly kind: 'failed'; readonly trouble: Trouble };

/** All that is known of an input once it has ended. */
export type Reading = Content & {
  readonly family: Family;
  readonly exitCode: number | undefined;
  readonly ends: Ends;
  readonly sample: string;
  readonly bytes: number;
  readonly chars: number;
  readonly masks: number;
  /** The input as it came, unless it was too large to hold and sure to be shortened. */
  readonly original: readonly Uint8Array[] | undefined;
  /** The masked bytes that have not gone to the store yet. */
  readonly unstored: readonly Uint8Array[];
  readonly stopwatch: Stopwatch;
};

export function troubleOf(error: unknown): Trouble {
  return error instanceof LimitReached ? { limit: error.option } : { fault: messageOf(error) };
}

/** Reads a stream to its end. An input that is too large to hold goes to `writer` as it comes. */
export async function read(source: ByteSource, request: CompressRequest, writer: OriginalWriter): Promise<Reading> {
  const reader = new InputReader(request, await compilePatterns(request.settings));
  let returned: unknown;
  async function* chunks(): AsyncGenerator<Uint8Array> {
    returned = yield* source;
  }
  try {
    for await (const chunk of chunks()) await writer.write(reader.push(chunk));
  } catch (error) {
    await writer.giveUp('the input broke off');
    throw error;
  }
  const reading = reader.finish();
  return typeof returned === 'number' ? { ...reading, exitCode: returned } : reading;
}

export function readWhole(text: string, request: CompressRequest, patterns: LinePatterns): Reading {
  const reader = new InputReader(request, patterns);
  reader.push(toBytes(text));
  return reader.finish();
}

async function compilePatterns(settings: CompressSettings): Promise<LinePatterns> {
  if (settings.keep.length + settings.drop.length === 0) return { keep: [], drop: [] };
  return (await import('#pattern')).patternsOf(settings, flagOf);
}

/** One pass over an input: masks it, finds its kind from a sample, and feeds the reducer for that kind. */
class InputReader {
  readonly #settings: CompressSettings;
  readonly #options: ReduceOptions;
  readonly #screen: Screen;
  readonly #stopwatch: Stopwatch;
  readonly #ends: Ends;
  #original: Uint8Array[] | undefined = [];
  #unstored: Uint8Array[] = [];
  #unrouted: string[] = [];
  #sample = '';
  #route: Route | undefined;
  #trouble: Trouble | undefined;
  #bytes = 0;
  #chars = 0;

  constructor({ settings, clock }: CompressRequest, patterns: LinePatterns) {
    this.#settings = settings;
    this.#stopwatch = new Stopwatch(clock, settings.timeoutMs);
    this.#screen = createScreen(settings.secrets !== 'keep');
    this.#options = {
      ...settings,
      ...patterns,
      ...questionOf(settings),
      largestBudget: largestBudget(settings),
      checkTime: this.#stopwatch.check,
    };
    this.#ends = new Ends(Math.max(largestBudget(settings), settings.maxProtectedChars ?? 0));
  }

  /** Takes the next bytes, and returns those that are now known to need storing. */
  push(chunk: Uint8Array): Uint8Array[] {
    this.#bytes += chunk.length;
    this.#original?.push(chunk);
    if (this.#bytes > this.#settings.maxInputBytes) this.#trouble ??= { limit: 'maxInputBytes' };
    for (let at = 0; at < chunk.length; at += STEP_BYTES) {
      this.#take(this.#screen.push(chunk.subarray(at, at + STEP_BYTES)));
    }
    if (this.#bytes > HELD_BYTES && this.#isSureToBeCut()) this.#original = undefined;
    return this.#original ? [] : this.#unstored.splice(0);
  }

  finish(): Reading {
    this.#take(this.#screen.end());
    const found = this.#route ?? this.#findRoute();
    const content = this.#contentOf(found);
    const family = content.kind === 'reduced' ? content.reduction.family : 'listing';
    return {
      ...content,
      family: found.kind === 'protected' ? 'protected' : family,
      exitCode: this.#settings.exitCode,
      ends: this.#ends,
      sample: this.#sample,
      bytes: this.#bytes,
      chars: this.#chars,
      masks: this.#screen.masks,
      original: this.#original,
      unstored: this.#unstored,
      stopwatch: this.#stopwatch,
    };
  }

  #contentOf(found: Route): Content {
    const reduction = found.kind === 'text' && this.#attempt(() => found.reducer.finish());
    if (reduction) return { kind: 'reduced', reduction };
    if (this.#trouble) return { kind: 'failed', trouble: this.#trouble };
    return found.kind === 'protected' ? found : { kind: 'binary' };
  }

  #take(blocks: readonly Block[]): void {
    for (const block of blocks) {
      const text = this.#chars === 0 ? block.text.replace(/^\ufeff/, '') : block.text;
      this.#chars += block.sourceChars;
      this.#unstored.push(block.bytes);
      this.#ends.push(text);
      if (this.#route) this.#reduce(this.#route, text);
      else this.#unrouted.push(text);
      if (!this.#route && this.#ends.chars > SAMPLE_CHARS) this.#findRoute();
    }
  }

  #findRoute(): Route {
    const texts = this.#unrouted.splice(0);
    this.#sample = startOf(texts.join(''), SAMPLE_CHARS);
    try {
      this.#route = route(this.#sample, this.#settings, this.#options);
    } catch (error) {
      this.#trouble ??= troubleOf(error);
      this.#route = { kind: 'unknown' };
    }
    for (const text of texts) this.#reduce(this.#route, text);
    return this.#route;
  }

  #reduce(found: Route, text: string): void {
    if (found.kind === 'text') this.#attempt(() => found.reducer.push(text));
  }

  /** After the first trouble the input is only drained. */
  #attempt<Value>(work: () => Value): Value | undefined {
    try {
      if (!this.#trouble) return this.#stopwatch.time(work);
    } catch (error) {
      this.#trouble = troubleOf(error);
    }
    return undefined;
  }

  #isSureToBeCut(): boolean {
    const { minChars, maxProtectedChars = Number.POSITIVE_INFINITY } = this.#settings;
    const mayPass = this.#route?.kind === 'protected' && !this.#trouble ? maxProtectedChars : 0;
    return this.#chars > Math.max(mayPass, minChars, 2 * largestBudget(this.#settings));
  }
}

/** Counts only the time spent inside `time`, so that waiting for input or a program costs nothing. */
class Stopwatch {
  readonly #clock: Clock;
  #leftMs: number;
  #startedAt = 0;

  constructor(clock: Clock, timeoutMs: number) {
    this.#clock = clock;
    this.#leftMs = timeoutMs;
  }

  time<Value>(work: () => Value): Value {
    this.#startedAt = this.#clock();
    try {
      this.check();
      return work();
    } finally {
      this.#leftMs -= this.#clock() - this.#startedAt;
    }
  }

  readonly check = (): void => {
    if (this.#leftMs <= this.#clock() - this.#startedAt) throw new LimitReached('timeoutMs');
  };
}
