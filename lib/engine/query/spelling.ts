// People type "Zurich" for Zürich, which data may also write as `Zu` and a combining mark, or as `Z\u00fcrich`.
import { countUpTo } from '../../base/lists.ts';

/** An escape of JSON, an accented Latin letter, or a combining mark. */
const SPELT_OTHERWISE = /\\(?:u[\da-fA-F]{4}|[\\/])|[\xc0-\u024f\u1e00-\u1eff]|[\u0300-\u036f]/g;
/** Unicode does not take these apart. */
const STRUCK: Readonly<Record<string, string>> = { ø: 'o', Ø: 'O', ł: 'l', Ł: 'L', đ: 'd', Đ: 'D', ı: 'i' };

/** A text in the spelling in which it is searched. */
export interface Plain {
  readonly text: string;
  /** The offset in the original of an offset in `text`. */
  sourceOf(offset: number): number;
}

export function plainOf(written: string): Plain {
  // Each place where the text has become shorter, and by how much in all.
  const places: number[] = [];
  const shifts: number[] = [];
  const letters = new Map<string, string>();
  const text = written.replace(SPELT_OTHERWISE, (found: string, at: number) => {
    const letter = letters.get(found) ?? plainLetterOf(found);
    letters.set(found, letter);
    if (letter.length < found.length) {
      const shift = (shifts.at(-1) ?? 0) + found.length - letter.length;
      places.push(at + found.length - shift);
      shifts.push(shift);
    }
    return letter;
  });
  return { text, sourceOf: (offset) => offset + (shifts[countUpTo(places, (place) => place <= offset) - 1] ?? 0) };
}

function plainLetterOf(written: string): string {
  if (written === '\\\\') return written;
  const letter: string = written.length > 1 ? JSON.parse(`"${written}"`) : written;
  if (/[\u0300-\u036f]/.test(letter)) return '';
  return /[\xc0-\u024f\u1e00-\u1eff]/.test(letter) ? (STRUCK[letter] ?? letter.normalize('NFD').charAt(0)) : letter;
}

export const withoutAccents = (text: string): string => plainOf(text).text;
