/** Where Unicode keeps the accented Latin letters. */
const BLOCKS = [
  [0xc0, 0x24f],
  [0x1e00, 0x1eff],
] as const;
const ACCENTED = new RegExp(`[${BLOCKS.map(([first, last]) => String.fromCharCode(first, 0x2d, last)).join('')}]`, 'g');
/** Unicode does not take these apart. */
const STRUCK: Readonly<Record<string, string>> = { ø: 'o', Ø: 'O', ł: 'l', Ł: 'L', đ: 'd', Đ: 'D', ı: 'i' };
const plainLetters = new Map<string, string>();

/** People type "Zurich" for Zürich. The text keeps its length, so a place in it is the same place in the original. */
export function withoutAccents(text: string): string {
  return text.search(ACCENTED) < 0 ? text : text.replace(ACCENTED, plainLetterOf);
}

function plainLetterOf(letter: string): string {
  let plain = plainLetters.get(letter);
  if (plain === undefined) {
    plain = STRUCK[letter] ?? letter.normalize('NFD').charAt(0);
    plainLetters.set(letter, plain);
  }
  return plain;
}

let accentedForms: Map<string, string> | undefined;

/** A pattern for a term's text in any case and with any accents, which needs no flag. */
export function inAnyForm(text: string): string {
  accentedForms ??= formsByLetter();
  const formsOf = (char: string): string => char + char.toUpperCase() + (accentedForms?.get(char) ?? '');
  return text.replace(/./g, (char) => `[${formsOf(char)}]`);
}

function formsByLetter(): Map<string, string> {
  const forms = new Map<string, string>();
  for (const [first, last] of BLOCKS) {
    for (let code = first; code <= last; code += 1) {
      const letter = String.fromCharCode(code);
      const plain = plainLetterOf(letter).toLowerCase();
      forms.set(plain, (forms.get(plain) ?? '') + letter);
    }
  }
  return forms;
}
