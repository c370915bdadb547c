/** Takes one original, in order. Nothing is visible to a reader before `commit`. */
export interface EntryWriter {
  write(bytes: Uint8Array): Promise<void>;
  /** Resolves to the ref, with all 64 digits, once a read of it would succeed. */
  commit(): Promise<string>;
  /** Drops what was written. Never rejects. */
  abort(): Promise<void>;
}

export interface Original {
  /** With all 64 digits. */
  readonly ref: string;
  readonly size: number;
  /** The authenticated bytes, in bounded pieces. May be called more than once. */
  chunks(): AsyncIterable<Uint8Array>;
  /** Frees what the reading holds. */
  close(): Promise<void>;
}

/** One agent's context: what it was sent stays there until the session is compacted. */
export interface Listener {
  readonly session: string;
  readonly agent: string;
}

/** A run of a command, as far as a later one is compared with it. A store gives it back as it was noted. */
export interface Run {
  /** A key that is equal for equal commands, if the command is known. */
  readonly command: string | undefined;
  /** A short hash of each failure. */
  readonly failures: readonly number[];
}

/** The recent runs of each agent of a session. */
export interface RunHistory {
  /** Newest first: at most 50, none older than a day, and none from before the session was last forgotten. */
  earlier(listener: Listener): Promise<readonly Run[]>;
  /** Rejects a run of over 32,768 characters as JSON, which is room for 2,500 failures. */
  note(listener: Listener, run: Run): Promise<void>;
}

export interface HeldOriginal {
  /** With all 64 digits. */
  readonly ref: string;
  /** The tool that last produced it, if that is known. */
  readonly tool: string | undefined;
  /** In bytes. */
  readonly size: number;
  /** Whole milliseconds since its last use. */
  readonly ageMs: number;
}

export type Usage =
  | {
      readonly kind: 'shortened' | 'reused';
      readonly tool: string | undefined;
      readonly ref: string | undefined;
      readonly charsIn: number;
      readonly charsOut: number;
    }
  | { readonly kind: 'restored'; readonly ref: string; readonly chars: number };

/** A result that reached its reader as it was. */
export interface WholeResult {
  readonly tool: string | undefined;
  readonly chars: number;
}

export interface WholeFigures {
  readonly results: number;
  readonly chars: number;
}

/** The results that passed whole. No other figure includes them. */
export interface WholeStats extends WholeFigures {
  /** Most characters first. Hooks, `run` and `compress` count small ones under `(small results)`. */
  readonly byTool: readonly ({ readonly tool: string } & WholeFigures)[];
  /** Oldest first. */
  readonly byDay: readonly ({ readonly day: string } & WholeFigures)[];
}

export interface UsageFigures {
  /** Results that were shortened, or answered with a notice. */
  readonly results: number;
  /** Those of `results` that were answered with a notice. */
  readonly reused: number;
  readonly restores: number;
  readonly charsIn: number;
  readonly charsOut: number;
  readonly charsRestored: number;
  /** In, less out, less restored. Negative when restoring cost more than shortening saved. */
  readonly charsSaved: number;
}

/** What a store holds, as its limits count it. */
export interface Totals {
  readonly entries: number;
  readonly bytes: number;
}

/** What `trc stats --json` prints. It covers the last 90 days. */
export interface StoreStats {
  readonly schemaVersion: '1';
  readonly totals: UsageFigures;
  /** `totals.charsSaved` at four characters a token. */
  readonly estimatedTokensSaved: number;
  /** Most characters in first. A restore counts against the tool that made its ref. */
  readonly byTool: readonly ({ readonly tool: string } & UsageFigures)[];
  /** Oldest first. Days are UTC, as in `2026-03-01`. */
  readonly byDay: readonly ({ readonly day: string } & UsageFigures)[];
  /** Missing, as `savedShare` is, from a store that has no `recordWhole`. */
  readonly whole?: WholeStats | undefined;
  /** `totals.charsSaved` as a fraction of all that was seen, which is `totals.charsIn` and `whole.chars`. */
  readonly savedShare?: number | undefined;
  readonly held: Totals;
  readonly limits: { readonly maxEntries: number; readonly maxBytes: number; readonly ttlHours: number };
}

export interface ResetOutcome {
  readonly removed: number;
  /** Entries that a later release wrote, which this one never deletes. */
  readonly keptNewer: number;
}

/** The limits of a store, as the library takes them. */
export interface StoreLimitOptions {
  /** The largest original that is kept. 128 MiB by default. */
  readonly storeMaxEntryBytes?: number | undefined;
  /** The most bytes of originals that are held. 1 GiB by default. */
  readonly storeMaxBytes?: number | undefined;
  /** The most originals that are held. 5000 by default. */
  readonly storeMaxEntries?: number | undefined;
  /** How long an original is kept after its last use. 168 by default. */
  readonly storeTtlHours?: number | undefined;
}

/**
 * Keeps originals under the hash of their bytes. It fails with a `CompressorError` whose message is a few words that
 * can follow "not recoverable:", and that hold no path or address, since they become part of a result.
 */
export interface Store {
  begin(): Promise<EntryWriter>;
  /** Takes a ref in either form, and renews the entry. */
  read(ref: string): Promise<Original>;
  /**
   * Notes that `listener` is being sent this original, and says whether it was before. Outputs that differ only in
   * what was masked share a ref, and `secretsHash` tells them apart. It must never be kept in the clear.
   */
  noteSent(listener: Listener, ref: string, secretsHash?: string): Promise<boolean>;
  /** Forgets what every agent of a session was sent, and its runs. */
  forgetSession(session: string): Promise<void>;
  /** Counts towards the statistics. Never rejects. */
  record(usage: Usage): Promise<void>;
  stats(): Promise<StoreStats>;
  /** Forgets the originals, what was sent, the runs and the statistics. */
  reset(): Promise<ResetOutcome>;
  close(): Promise<void>;
  /** Without it, no run is compared with an earlier one. */
  readonly runs?: RunHistory | undefined;
  /** The originals that this store can restore, the most recently used first. It renews none of them. */
  list?(limit?: number): Promise<readonly HeldOriginal[]>;
  /** Rejects as a write would if the store cannot take originals now. It leaves no entry behind. */
  check?(): Promise<void>;
  /** Counts a result that was not shortened. Never rejects. */
  recordWhole?(result: WholeResult): Promise<void>;
}

/** Our own stores have every optional member. */
export type FullStore = Required<Store> & { readonly runs: RunHistory };
