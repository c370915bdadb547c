import type { StoredEntry } from './backend.ts';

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
  /** Rejects unless the whole entry is sound. */
  verify(): Promise<void>;
  chunks(): AsyncIterable<Uint8Array>;
}

/** How what a store is given becomes what its back end holds. */
export interface Codec {
  readonly headerBytes: number;
  /** How much of an entry is worth fetching along with its header. */
  readonly startBytes: number;
  encoder(): Encoder;
  /** Reads the header alone, and throws unless it is sound. */
  decode(entry: StoredEntry): Decoded;
  /** Stands for a text that is only ever compared. */
  fingerprint(text: string): string;
  /** Stands for a text that is compared and read again. Equal texts give equal labels. */
  label(text: string): string;
  readLabel(label: string): string | undefined;
}
