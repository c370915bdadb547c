// The two parts that a store is made of: a back end that holds bytes, and a codec that turns originals into them.
import type { ResetOutcome, Totals } from './contract.ts';
import type { Tally, UsageRow } from './usage.ts';

type MaybePromise<Value> = Value | Promise<Value>;

export interface NewEntry {
  /** The 16 digits of the short ref. */
  readonly id: string;
  /** Overwrites the placeholder that was appended first. */
  readonly header: Uint8Array;
  /** The size of the original, which is what the limits count. */
  readonly size: number;
  readonly now: number;
}

/** An entry that no reader can see yet. */
export interface PendingEntry {
  append(bytes: Uint8Array): MaybePromise<void>;
  /** Makes the entry visible atomically, replacing any with the same id, and evicts others as needed. */
  publish(entry: NewEntry): MaybePromise<void>;
  discard(): MaybePromise<void>;
}

export interface StoredEntry {
  /** The first `startBytes` bytes, or all of a shorter entry. */
  readonly start: Uint8Array;
  readonly length: number;
  readonly usedAt: number;
  read(offset: number, length: number): MaybePromise<Uint8Array>;
  renew(now: number, lifetimeMs: number): MaybePromise<void>;
  close(): void;
}

/** Bytes in, bytes out. Times are milliseconds since 1970. Notes and runs are ASCII with no line break. */
export interface Backend {
  create(): MaybePromise<PendingEntry>;
  open(id: string, startBytes: number): MaybePromise<StoredEntry | undefined>;
  /** Of at most `limit` entries, the most recently used first. */
  ids(limit: number): MaybePromise<readonly string[]>;
  totals(now: number): MaybePromise<Totals>;
  /** Room for notes is limited, and the oldest are dropped first. */
  setNote(key: string, value: string, now: number): MaybePromise<void>;
  getNote(key: string): MaybePromise<string | undefined>;
  /** For thousands of keys at once. */
  getNotes(keys: readonly string[]): MaybePromise<readonly (string | undefined)[]>;
  /** Adds to the runs under a key without reading them, so that parallel writers lose none. */
  addRun(key: string, value: string): MaybePromise<void>;
  /** The newest `MAX_RUNS`, newest first. */
  runs(key: string): MaybePromise<readonly string[]>;
  addUsage(tally: Tally, row: UsageRow, now: number): MaybePromise<void>;
  /** Several rows may share a day and a label. */
  usage(tally: Tally, now: number): MaybePromise<readonly UsageRow[]>;
  /** For a back end whose `create` does not reach the place where entries go. */
  check?(): MaybePromise<void>;
  clear(): MaybePromise<ResetOutcome>;
  close(): void;
}

export interface Encoder {
  /** The bytes to append. The caller may reuse its own afterwards. */
  push(bytes: Uint8Array): Uint8Array[];
  end(lifetimeMs: number): { readonly ref: string; readonly header: Uint8Array; readonly last: Uint8Array };
}

export interface Decoded {
  readonly ref: string;
  readonly size: number;
  /** The age limit that the entry was written under. */
  readonly lifetimeMs: number;
  /** Rejects if any part of the entry is damaged. */
  verify(): Promise<void>;
  chunks(): AsyncIterable<Uint8Array>;
}

export interface Codec {
  readonly headerBytes: number;
  /** How much of an entry is worth fetching along with its header. */
  readonly startBytes: number;
  encoder(): Encoder;
  /** Reads only the header, and throws if it is damaged. */
  decode(entry: StoredEntry): Decoded;
  /** A one-way hash, for a text that is only compared. */
  fingerprint(text: string): string;
  /** A reversible encoding, for a text that is also shown again. Equal texts give equal labels. */
  label(text: string): string;
  readLabel(label: string): string | undefined;
}
