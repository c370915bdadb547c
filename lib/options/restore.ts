import { text, wholeNumber } from './option.ts';

export const restoreOptions = {
  lines: text('A:B', 'Lines A to B, counted from 1; either end may be left out'),
  bytes: text('A:B', 'Bytes from A up to B, counted from 0; either end may be left out'),
  find: text('TEXT', 'The lines that hold this exact text'),
  grep: text('REGEX', 'The lines that match this RE2 pattern'),
  pointer: text('/PATH', 'The JSON value at this pointer; in JSON Lines, start with the record index'),
  context: wholeNumber(0, 0, 'Lines to show before and after each match'),
  from: wholeNumber(0, 0, 'Show matches from this byte on, to continue a reply that was cut'),
  maxChars: wholeNumber(1, undefined, 'Cut the reply at this many characters, and say how to go on'),
};
