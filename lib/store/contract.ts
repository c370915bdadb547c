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

export type Usage =
  | {
      readonly kind: 'shortened' | 'reused';
      readonly tool: string | undefined;
      readonly ref: string | undefined;
      readonly charsIn: number;
      readonly charsOut: number;
    }
  | { readonly kind: 'restored'; readonly ref: string; readonly chars: number };

/**
 * Keeps originals under the hash of their bytes. It fails with a `CompressorError` whose message is a few words that
 * can follow "not recoverable:", and that hold no path or address, since they become part of a result.
 */
export interface Store {
  begin(): Promise<EntryWriter>;
  /** Takes a ref in either form, and renews the entry. */
  read(ref: string): Promise<Original>;
  /** Notes that `listener` is being sent this original, and says whether it was before. */
  noteSent(listener: Listener, ref: string): Promise<boolean>;
  /** Forgets what every agent of a session was sent. */
  forgetSession(session: string): Promise<void>;
  /** Counts towards the statistics. Never rejects. */
  record(usage: Usage): Promise<void>;
  close(): Promise<void>;
}
