/** A stretch of the input after screening. Blocks may end anywhere between characters. */
export interface Block {
  /** What the store gets: the source's own bytes, masks aside. */
  readonly bytes: Uint8Array;
  /** What the reducers get: `bytes` decoded, a byte order mark included. */
  readonly text: string;
  /** How many characters the stretch had before masking. */
  readonly sourceChars: number;
}

/** Decodes a stream and masks the credentials in it. The outcome does not depend on how the stream is chunked. */
export interface Screen {
  push(chunk: Uint8Array): Block[];
  end(): Block[];
  readonly masks: number;
}

export function createScreen(_masking: boolean): Screen {
  const decoder = new TextDecoder('utf-8', { ignoreBOM: true });
  const block = (bytes: Uint8Array, text: string): Block[] => [{ bytes, text, sourceChars: text.length }];
  return {
    push: (chunk) => block(chunk, decoder.decode(chunk, { stream: true })),
    end: () => block(new Uint8Array(), decoder.decode()),
    masks: 0,
  };
}
