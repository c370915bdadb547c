// Says where a file stops being a JSON document, in words that follow its name and quote none of it.
import { printParseErrorCode, visit } from 'jsonc-parser';
import { toBytes, toText } from './bytes.ts';
import { countLineEnds } from './text.ts';

/** Far beyond any document of ours, and far within what the recursive parser can take. */
const MAX_DEPTH = 64;

/** For the parser's codes that do not say what a person did wrong. */
const CAUSES: Readonly<Record<string, string>> = {
  InvalidSymbol: 'text outside double quotes',
  InvalidCommentToken: 'comments are not allowed',
  InvalidCharacter: 'a control character in a string must be escaped',
  PropertyNameExpected: 'key expected, or a comma too many',
  EndOfFileExpected: 'more follows the end of the document',
};

class Fault extends Error {}

/** The place that follows `before`, counted from 1. */
function placeAfter(before: string): string {
  return `line ${countLineEnds(before) + 1}, column ${before.length - before.lastIndexOf('\n')}`;
}

/** For bytes that are known not to be UTF-8. */
export function findEncodingFault(bytes: Uint8Array): string {
  // Decoding replaces what is invalid, so the bytes come back the same up to the first fault.
  const again = toBytes(toText(bytes));
  const at = again.findIndex((byte, index) => byte !== bytes[index]);
  return `is not UTF-8 at ${placeAfter(toText(bytes.subarray(0, at)))}; save it as UTF-8`;
}

/** For a text that is known to be broken JSON, or to repeat a key. */
export function findJsonFault(text: string): string {
  if (text.trim() === '') return 'is empty: JSON was expected at line 1, column 1';
  const stop = (fault: string, offset: number, detail = ''): never => {
    throw new Fault(`${fault} at ${placeAfter(text.slice(0, offset))}${detail}`);
  };
  const open: Set<string>[] = [];
  const begin = (offset: number): void => {
    if (open.push(new Set()) > MAX_DEPTH) stop('is nested too deeply', offset);
  };
  const end = (): void => void open.pop();
  try {
    visit(
      text,
      {
        onObjectBegin: begin,
        onArrayBegin: begin,
        onObjectEnd: end,
        onArrayEnd: end,
        onObjectProperty(key, offset) {
          if (open.at(-1)?.has(key)) stop('repeats a key', offset, '; it is not clear which value holds');
          open.at(-1)?.add(key);
        },
        onError(code, offset) {
          const before = text.slice(0, offset).trimEnd();
          if (before.endsWith(',') && /[\]}]/.test(text.charAt(offset)))
            stop('is not JSON', before.length - 1, ': a comma may not stand before a closing bracket');
          stop('is not JSON', offset, `: ${inWords(printParseErrorCode(code))}`);
        },
      },
      { disallowComments: true },
    );
  } catch (error) {
    if (error instanceof Fault) return error.message;
    throw error;
  }
  return 'is not JSON';
}

/** Any other code reads well enough once it is split: `CommaExpected` as `comma expected`. */
function inWords(code: string): string {
  return CAUSES[code] ?? code.replace(/\B[A-Z]/g, ' $&').toLowerCase();
}
