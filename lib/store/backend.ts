import type { ResetOutcome } from './contract.ts';
import type { UsageRow } from './usage.ts';

/** A back end that has nothing to wait for answers at once. */
type Answer<Value> = Value | Promise<Value>;

export interface Arrival {
  /** The 16 digits of the short ref. */
  readonly id: string;
  /** Takes the place of the first bytes that were appended. */
  readonly header: Uint8Array;
  /** Of the original, which is what the limits count. */
  readonly size: number;
  readonly now: number;
}

/** An entry that no reader can see yet. */
export interface PendingEntry {
  append(bytes: Uint8Array): Answer<void>;
  /** Puts the entry in place in one step, over any of its id, and makes room for it. */
  publish(arrival: Arrival): Answer<void>;
  discard(): Answer<void>;
}

export interface StoredEntry {
  /** The first bytes, as many as were asked for if it has that many. */
  readonly start: Uint8Array;
  readonly length: number;
  readonly usedAt: number;
  read(offset: number, length: number): Answer<Uint8Array>;
  renew(now: number, lifetimeMs: number): Answer<void>;
  close(): void;
}

export interface Holdings {
  readonly entries: number;
  readonly bytes: number;
}

/** Bytes in, bytes out. Times are milliseconds since 1970. Keys and values of notes are ASCII with no line break. */
export interface Backend {
  create(): Answer<PendingEntry>;
  open(id: string, startBytes: number): Answer<StoredEntry | undefined>;
  holdings(now: number): Answer<Holdings>;
  /** Notes are bounded, and none is dropped before an older one. */
  setNote(key: string, value: string, now: number): Answer<void>;
  getNote(key: string): Answer<string | undefined>;
  addUsage(row: UsageRow, now: number): Answer<void>;
  /** Several rows may share a day and a label. */
  usage(now: number): Answer<readonly UsageRow[]>;
  clear(): Answer<ResetOutcome>;
  close(): void;
}
