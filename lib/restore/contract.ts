import type { Span } from '../base/text.ts';

/** Which part of an original to restore. At most one of the first six may be given; with none, it is all of it. */
export interface RestoreSelection {
  /** A question in plain words. It gives the whole records, rows or sections that match best, in 8000 characters by default. */
  readonly query?: string | undefined;
  /** `A:B`, counted from 1, with B included. Either end may be left out. Several are joined by commas. */
  readonly lines?: string | undefined;
  /** `A:B`, counted from 0, with B excluded. Either end may be left out. */
  readonly bytes?: string | undefined;
  /** The lines that hold this exact text. */
  readonly find?: string | undefined;
  /** The lines that match this RE2 pattern. */
  readonly grep?: string | undefined;
  /** The source text of the JSON value at this pointer. `*` stands for every member. */
  readonly pointer?: string | undefined;
  /** Only these fields of each JSON record, such as `['id', 'user.login']`. Alone, or with `query` or `pointer`. */
  readonly fields?: readonly string[] | undefined;
  /** Lines to show before and after each match. */
  readonly context?: number | undefined;
  /** Continues a reply that was cut. `next` has the number. */
  readonly from?: number | undefined;
  /** The most characters in the reply, with the line that says how to go on. */
  readonly maxChars?: number | undefined;
}

export interface RestoreReport {
  /** With all 64 digits. */
  readonly ref: string;
  /** The selected text and, if it was cut, a last line that says how to go on. */
  readonly text: string;
  /** `text` without any line of ours. The contents of all pages join to the whole selection. */
  readonly content: string;
  /** The selection that gives the next page, or null after the last. */
  readonly next: RestoreSelection | null;
}

/** An original that can be read several times, in bounded pieces. */
export interface Rereadable {
  readonly size: number;
  chunks(): AsyncIterable<Uint8Array> | Iterable<Uint8Array>;
}

/** An original as UTF-8, whatever it was stored as. */
export interface Readable extends Rereadable {
  /** The offset in the stored bytes of an offset in these, and the other way round. */
  toStored(offset: number): number;
  fromStored(offset: number): number;
}

/** The first match in a text that starts at or after `from`. */
export type Search = (text: string, from: number) => Span | undefined;

/** How the reader asks for more. */
export interface RestoreCall {
  /** The call up to its selection, such as `trc restore sha256:…`. */
  readonly start: string;
  /** Spells an option as the caller does: as a flag, say. */
  readonly spell: (option: string) => string;
  /** What joins an option to its value. */
  readonly joiner: string;
  /** Its reader takes bytes, and not only text. */
  readonly wantsBytes?: boolean;
}

/** The one argument that a cut reply goes on with. */
export type Step = { readonly lines: string } | { readonly bytes: string } | { readonly from: number };

/** How a reply ended. */
export interface Ending {
  /** The content is a JSON value, which has no line end of its own. */
  readonly isValue?: boolean;
  /** Set if it was cut. */
  readonly step?: Step;
  /** What goes after the content of a cut reply. Empty if the limit leaves no room for it. */
  readonly trailer?: string;
  /** What the reader should know and the output does not say: why it is empty, or how to go on. */
  readonly notice?: string;
}

/** Yields the content, and returns how it ended. */
export type Reply = AsyncGenerator<Uint8Array, Ending>;
