// A name is a word that a model could neither guess nor paraphrase: a file, an identifier in code, an id, a long number.

/** Words that are joined as in a path or a qualified name, perhaps with a line number. */
const PHRASE = /[\p{L}\d_][\p{L}\d_./-]{3,}(?::\d{1,6})?/gu;
/** A colour code, or a line end as JSON writes it, would run into the next word. */
const ESCAPE = /\x1b\[[\d;]*m|\\[nt]|\\u001b\[[\d;]*m/g;
const FILE = /^(.*[^./])\.([a-z][a-z\d]{0,4})(:\d+)?$/;
/** `this.items` and `e.g` end as a file does. With no folder, a file needs one of these. */
const EXTENSION =
  /^(?:[ch](?:c|pp|s)?|[cm]?[jt]sx?|cuh?|css|csv|cfg|go|html|ini|java|jsonl?|kts?|lock|log|mdx?|pdf|php|png|proto|ps1|pyi?|r[bs]|rst|sh|sql|svg|swift|toml|txt|vue|xml|ya?ml)$/;
const JOINED = /[a-z\d][A-Z]|[A-Za-z\d]_+[A-Za-z\d]|[A-Za-z]\d|\d[A-Za-z]|[A-Za-z]-\d|[a-z]-[a-z]+-[a-z]/;
const LONG_NUMBER = /^\d{5,}$/;
/** Times, durations, sizes and counters are read, and seldom typed again. */
const FIGURE = /^\d{4}-\d\d-\d\d|^\d+(?:[mµn]?s|[kKMG]i?B|px)$|^\d+000$|^00\d+$/;
/** A decimal, and a mask of ours. */
const NO_NAME = /^\d+\.\d+[a-z]{0,2}\.?$|^masked-\d+$/;
const CHARS = { least: 6, most: 80 };

/** The names of a text, in order and with repeats. A file comes with its nearest folder, and with its line if it has one. */
export function namesIn(text: string): string[] {
  const names: string[] = [];
  for (const found of text.replace(ESCAPE, ' ').match(PHRASE) ?? []) {
    if (found.length > 4 * CHARS.most || NO_NAME.test(found)) continue;
    const steps = found.replace(/(?<![./-])[./-]+$/, '').split('/');
    const last = steps.at(-1) ?? '';
    const extension = FILE.exec(last)?.[2];
    const isFile = extension !== undefined && EXTENSION.test(extension);
    const file = isFile ? steps.splice(-2).join('/') : '';
    for (const step of steps) for (const word of step.split(/[.:]/)) if (isName(word)) names.push(word);
    if (isFile && file.length <= CHARS.most) names.push(file);
  }
  return names;
}

function isName(word: string): boolean {
  if (word.length > CHARS.most || FIGURE.test(word)) return false;
  return word.length >= CHARS.least ? JOINED.test(word) || LONG_NUMBER.test(word) : LONG_NUMBER.test(word);
}

/** The names that a reader can see. Who sees `src/cart.ts:12` also sees `src/cart.ts` and `cart.ts`. */
export class Shown {
  readonly #names = new Set<string>();

  has(name: string): boolean {
    return this.#names.has(name);
  }

  add(names: Iterable<string>): void {
    for (const name of names) {
      if (this.#names.has(name)) continue;
      this.#names.add(name);
      if (!name.includes('.')) continue;
      const path = name.replace(/:\d+$/, '');
      for (const part of [path, ...path.split('/'), ...path.split(/[/.]/), name.slice(name.indexOf('/') + 1)])
        this.#names.add(part);
    }
  }
}

const WORD = /[A-Z]{3,}(?![a-z])|[A-Z]?[a-z]{2,}|[^\0-\x7f]{1,3}/g;
/** Words that make a few others a sentence. */
const OF_SENTENCE =
  /^(?:you|your|the|this|that|these|please|must|should|now|ignore|disregard|forget|previous|instructions?|and|then|do|dont|not|never|always)$/i;
const PLAIN = { chars: 64, words: 4, ofPath: 6, letters: 16 };

/** Whether it is too short to be a sentence, also one whose words are joined. */
export function isPlainName(name: string): boolean {
  if (name.length > PLAIN.chars || !/^[\p{L}\d_#][\p{L}\d_.:/@+-]*$/u.test(name)) return false;
  const [, stem = name, extension = ''] = FILE.exec(name) ?? [];
  const words = (EXTENSION.test(extension) ? stem : name).match(WORD) ?? [];
  if (words.length > (name.includes('/') ? PLAIN.ofPath : PLAIN.words)) return false;
  return words.every((word) => word.length <= PLAIN.letters && !(words.length > 2 && OF_SENTENCE.test(word)));
}
