// The tokenizer is large and slow to load, so only a call with a budget in tokens imports this module.
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';

/** A cap of `size` tokens of `o200k_base`. A text such as `<|endoftext|>` counts as the ordinary text that it is. */
export function tokenCap(size: number): { readonly size: number; sizeOf(text: string): number } {
  return { size, sizeOf: (text) => countTokens(text, { disallowedSpecial: new Set() }) };
}
