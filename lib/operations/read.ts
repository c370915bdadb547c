import { joinBytes, toBytes } from '../base/bytes.ts';
import type { Clock } from '../base/clock.ts';
import { decode } from '../base/decode.ts';
import { messageOf } from '../base/errors.ts';
import { flagOf } from '../base/option-names.ts';
import { startOf } from '../base/text.ts';
import { reduceRun } from '../engine/beside.ts';
import { callOf } from '../engine/classify/call.ts';
import { mayHoldRun, protectedReason } from '../engine/classify/protected.ts';
import { isText } from '../engine/classify/text.ts';
import { type Family, LimitReached, type Options, type Reduction, SAMPLE_CHARS } from '../engine/contract.ts';
import { Ends } from '../engine/input/ends.ts';
import { type Holder, LONGEST_DOCUMENT } from '../engine/input/hold.ts';
import { holderFor, reduce } from '../engine/reduce.ts';
import type { CompressSettings } from '../options/compress.ts';
import { createScreen, type Screen, type ScreenedBlock } from '../secrets/screen.ts';
import type { OriginalWriter } from './keep.ts';
import { type CompressRequest, hasRoomBeside, largestBudget, questionOf } from './request.ts';

/** Up to here the original stays in memory, so that it can be printed if shortening fails. */
const HELD_BYTES = 16 * 2 ** 20;
const STEP_BYTES = 1 << 18;
const MAX_CHAR_BYTES = 4;

/** A source that runs a program may return its exit code, which is known only once the output has ended. */
export type ByteSource = AsyncIterable<Uint8Array, unknown> | Iterable<Uint8Array>;

export type LinePatterns = Pick<Options, 'keep' | 'drop'>;

/** Why the engine was given up: a limit, by its option, or a fault of ours. */
export type Trouble = { readonly limit: string } | { readonly fault: string };

type Route =
  | { readonly kind: 'protected'; readonly reason: string }
  | { readonly kind: 'text'; readonly holder: Holder }
  | { readonly kind: 'not-text' | 'unknown' };

type Content =
  | { readonly kind: 'reduced'; readonly reduction: Reduction; readonly protectedChars?: number }
  | { readonly kind: 'protected'; readonly reason: string }
  | { readonly kind: 'binary' }
  | { readonly kind: 'failed'; readonly trouble: Trouble };

/** All that is known of an input once it has ended. */
export type Reading = Content & {
  readonly family: Family;
  /** The size of the protected text that stands beside a reduced run. */
  readonly protectedChars?: number;
  readonly exitCode: number | undefined;
  readonly ends: Ends;
  readonly sample: string;
  readonly bytes: number;
  readonly chars: number;
  readonly masks: number;
  /** Of those, the handles, which are masked only in the stored copy. */
  readonly handles: number;
  readonly secretsHash: string | undefined;
  /** Screening ran out of time and skipped a part, so there is no whole copy to store. */
  readonly isPartlyScreened: boolean;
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
  const reading = reader.finish(typeof returned === 'number' ? returned : undefined);
  if (reading.isPartlyScreened) await writer.giveUp('not screened for secrets in time');
  return reading;
}

export function readWhole(text: string, request: CompressRequest, patterns: LinePatterns): Reading {
  const reader = new InputReader(request, patterns);
  reader.push(toBytes(text));
  return reader.finish();
}

export async function compilePatterns(settings: CompressSettings): Promise<LinePatterns> {
  if (settings.keep.length + settings.drop.length === 0) return { keep: [], drop: [] };
  return (await import('#pattern')).patternsOf(settings, flagOf);
}

/** The call whose reply may show its handles. What a job logs or a file holds is no reply. */
export function replyToOf(settings: CompressSettings): string | undefined {
  const call = callOf(settings);
  return call !== 'job' && call !== 'view' ? (settings.command ?? settings.tool ?? '').slice(0, 500) : undefined;
}

/** One pass over an input: masks it, finds its kind from a sample, and holds it if it is text that may be shortened. */
class InputReader {
  readonly #request: CompressRequest;
  readonly #settings: CompressSettings;
  readonly #options: Omit<Options, 'exitCode'> & { exitCode: number | undefined };
  readonly #screen: Screen;
  readonly #stopwatch: Stopwatch;
  readonly #ends: Ends;
  #original: Uint8Array[] | undefined = [];
  #unstored: Uint8Array[] = [];
  #unrouted: ScreenedBlock[] = [];
  #unroutedChars = 0;
  #isPartlyScreened = false;
  #sample = '';
  #route: Route | undefined;
  #trouble: Trouble | undefined;
  #bytes = 0;
  #chars = 0;

  constructor(request: CompressRequest, patterns: LinePatterns) {
    const { settings, clock } = request;
    this.#request = request;
    this.#settings = settings;
    this.#stopwatch = new Stopwatch(clock, settings.timeoutMs);
    this.#screen = createScreen(settings.secrets !== 'keep', replyToOf(settings));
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
      this.#take(this.#stopwatch.timeScreening(() => this.#screen.push(chunk.subarray(at, at + STEP_BYTES))));
      // The head and the tail will be shown, so those are screened whatever the time.
      const { heldChars, chars } = this.#ends;
      if (this.#stopwatch.isScreeningLate && chars > heldChars) this.#screen.skipToEnd(MAX_CHAR_BYTES * heldChars);
    }
    if (this.#bytes > HELD_BYTES && this.#isSureToBeCut()) this.#original = undefined;
    return this.#original ? [] : this.#unstored.splice(0);
  }

  /** A program that we ran ourselves tells its exit code only now, in time for the choice of family and lines. */
  finish(exitCode: number | undefined = this.#settings.exitCode): Reading {
    this.#options.exitCode = exitCode;
    this.#take(this.#stopwatch.timeScreening(() => this.#screen.end()));
    const found = this.#route ?? this.#findRoute();
    const content = this.#contentOf(found);
    const unreduced = found.kind === 'protected' ? 'protected' : 'listing';
    return {
      ...content,
      family: content.kind === 'reduced' ? content.reduction.family : unreduced,
      exitCode,
      ends: this.#ends,
      sample: this.#sample,
      bytes: this.#bytes,
      chars: this.#chars,
      masks: this.#screen.masks,
      handles: this.#screen.handles,
      secretsHash: this.#screen.secretsHash,
      isPartlyScreened: this.#isPartlyScreened,
      original: this.#original,
      unstored: this.#unstored,
      stopwatch: this.#stopwatch,
    };
  }

  #contentOf(found: Route): Content {
    const reduction =
      found.kind === 'text' && this.#attempt(() => reduce(found.holder.finish(), this.#chars, this.#options));
    if (reduction) return { kind: 'reduced', reduction };
    if (this.#trouble) return { kind: 'failed', trouble: this.#trouble };
    return found.kind === 'protected' ? (this.#runBeside() ?? found) : { kind: 'binary' };
  }

  /** The run beside a diff or a file. With any doubt or trouble, all of the text stays protected. */
  #runBeside(): Content | undefined {
    const original = this.#bytes <= LONGEST_DOCUMENT && isText(this.#sample) && this.#original;
    if (!original || !mayHoldRun(this.#settings, this.#options.family)) return undefined;
    const [masked, source] = [decode(joinBytes(this.#unstored)), decode(joinBytes(original))];
    const run = this.#attempt(() => reduceRun(masked, source, this.#options));
    if (!run || !hasRoomBeside(run.before + run.after, this.#request)) return undefined;
    return { kind: 'reduced', reduction: run.reduction, protectedChars: run.before.length + run.after.length };
  }

  #take(blocks: readonly ScreenedBlock[]): void {
    for (const block of blocks) {
      this.#chars += block.source.length;
      this.#unstored.push(block.bytes);
      if (this.#route) {
        this.#hold(this.#route, block);
        continue;
      }
      this.#unrouted.push(block);
      this.#unroutedChars += block.text.length;
      if (this.#unroutedChars > SAMPLE_CHARS) this.#findRoute();
    }
  }

  #findRoute(): Route {
    const blocks = this.#unrouted.splice(0);
    this.#sample = startOf(blocks.map(({ text }) => text).join(''), SAMPLE_CHARS);
    try {
      const reason = protectedReason(this.#sample, this.#settings, this.#options.family);
      if (reason) this.#route = { kind: 'protected', reason };
      else
        this.#route = isText(this.#sample)
          ? { kind: 'text', holder: holderFor(this.#sample, this.#options) }
          : { kind: 'not-text' };
    } catch (error) {
      this.#trouble ??= troubleOf(error);
      this.#route = { kind: 'unknown' };
    }
    for (const block of blocks) this.#hold(this.#route, block);
    return this.#route;
  }

  #hold(found: Route, { text, source, isSkipped }: ScreenedBlock): void {
    if (isSkipped) {
      this.#isPartlyScreened = true;
      this.#ends.skip(source);
      return;
    }
    // What is shown of protected text must be exact, as it is when all of it is shown.
    this.#ends.push(found.kind === 'protected' ? source : text);
    if (found.kind === 'text') this.#attempt(() => found.holder.push(text));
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

/** Counts only the time spent inside `time` and `timeScreening`, so that waiting for input or a program costs nothing. */
class Stopwatch {
  readonly #clock: Clock;
  #leftMs: number;
  #leftForScreeningMs: number;
  #startedAt = 0;

  constructor(clock: Clock, timeoutMs: number) {
    this.#clock = clock;
    this.#leftMs = timeoutMs;
    this.#leftForScreeningMs = timeoutMs;
  }

  /** Screening goes on after the engine has run out of time, to keep the original, until it alone has used the limit. */
  get isScreeningLate(): boolean {
    return this.#leftForScreeningMs <= 0;
  }

  timeScreening<Value>(work: () => Value): Value {
    const startedAt = this.#clock();
    const value = work();
    const spentMs = this.#clock() - startedAt;
    this.#leftMs -= spentMs;
    this.#leftForScreeningMs -= spentMs;
    return value;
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
