import { questionOptions } from './compress.ts';
import { text, wholeNumber } from './option.ts';

export const restoreOptions = {
  query: text('TEXT', 'A question in plain words; gives the whole records, rows or sections that match it best'),
  lines: text('A:B', 'Lines A to B, counted from 1; either end may be left out; several as 3:9,40:52'),
  bytes: text('A:B', 'Bytes from A up to B, counted from 0; either end may be left out'),
  find: text('TEXT', 'The lines that hold this exact text'),
  grep: text('REGEX', 'The lines that match this RE2 pattern'),
  pointer: text(
    '/PATH',
    'The JSON value at this pointer, where * is every member; in JSON Lines, start with the record index',
  ),
  fields: questionOptions.fields,
  context: wholeNumber(0, 0, 'Lines to show before and after each match'),
  from: wholeNumber(0, 0, 'Continues a reply that was cut, which gives the number'),
  maxChars: wholeNumber(1, undefined, 'Cut the reply at this many characters, and say how to go on'),
};
