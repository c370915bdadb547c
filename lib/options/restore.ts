import { questionOptions } from './compress.ts';
import { text, wholeNumber } from './option.ts';

export const restoreOptions = {
  query: text('TEXT', 'A question; gives the whole records, rows or sections that match'),
  lines: text('A:B', 'Lines A to B, from 1, such as 3:9,40:'),
  bytes: text('A:B', 'Bytes from A up to B, from 0'),
  find: text('TEXT', 'The lines that hold this exact text'),
  grep: text('REGEX', 'The lines that match this RE2 pattern'),
  pointer: text('/PATH', 'A JSON pointer, such as /items/*/id; JSON Lines count as an array'),
  fields: questionOptions.fields,
  context: wholeNumber(0, 0, 'Lines to show before and after each match'),
  from: wholeNumber(0, 0, 'Continues a reply that was cut'),
  maxChars: wholeNumber(1, undefined, 'Cut the reply at this many characters, and say how to go on'),
};
