export type ErrorCode =
  'BAD_OPTION' | 'BAD_DOCUMENT' | 'BAD_FILE' | 'REF_UNKNOWN' | 'REF_EXPIRED' | 'REF_DAMAGED' | 'STORE_UNAVAILABLE';

export interface ErrorPlace {
  /** The option at fault, as the library spells it. */
  readonly option?: string | undefined;
  /** The JSON pointer of the value at fault. */
  readonly pointer?: string | undefined;
}

/** A failure that the caller can act on. The message is one line, and never quotes tool output or a secret. */
export class CompressorError extends Error {
  override readonly name = 'CompressorError';
  readonly code: ErrorCode;
  readonly option: string | undefined;
  readonly pointer: string | undefined;

  constructor(code: ErrorCode, message: string, place: ErrorPlace = {}) {
    super(message);
    this.code = code;
    this.option = place.option;
    this.pointer = place.pointer;
  }
}

export function badOption(message: string, option?: string): CompressorError {
  return new CompressorError('BAD_OPTION', message, { option });
}

/** Goes by name, because the class is in several bundles and `instanceof` knows only one of them. */
export function isCompressorError(error: unknown): error is CompressorError {
  return error instanceof Error && error.name === 'CompressorError';
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** What `work` returns, or nothing if it throws. */
export function orNothing<Value>(work: () => Value): Value | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}

/** The code of a failed system call, such as `ENOENT`. */
export function systemCodeOf(error: unknown): string | undefined {
  return error instanceof Error && 'code' in error && typeof error.code === 'string' ? error.code : undefined;
}
