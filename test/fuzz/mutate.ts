import { randomInt } from 'node:crypto';

const LONGEST_INPUT = 4096;
const MOST_SHRINKING_STEPS = 400;

const anyOf = (items) => items[randomInt(items.length)];
const anyByte = () => Buffer.of(randomInt(256));
const shortLength = () => 1 + randomInt(2 ** randomInt(8));

function pieceOf(bytes) {
  const at = randomInt(bytes.length + 1);
  return bytes.subarray(at, at + shortLength());
}

const spliced = (bytes, at, length, inserted = '') =>
  Buffer.concat([bytes.subarray(0, at), Buffer.from(inserted), bytes.subarray(at + length)]);

/** The next line, or the next JSON token with no bracket. Changing these whole keeps an input well formed. */
function unitOf(bytes, pattern) {
  const from = randomInt(bytes.length + 1);
  const units = [...bytes.toString('latin1').matchAll(pattern)];
  const { index = 0, 0: unit = '' } = units.find((match) => match.index >= from) ?? {};
  return { index, unit: Buffer.from(unit, 'latin1') };
}

const swapping = (pattern) => (bytes, _at, corpus, words) => {
  const { index, unit } = unitOf(bytes, pattern);
  const donor = anyOf([anyOf(corpus), Buffer.from(anyOf(words))]);
  return spliced(bytes, index, unit.length, unitOf(donor, pattern).unit);
};
const swapToken = swapping(/"(?:[^"\\\n]|\\.)*"|-?\d[\d.e]*|true|false|null|\[\]|\{\}/g);

const MUTATIONS = [
  // The first bytes of most targets choose their options.
  (bytes) => spliced(bytes, randomInt(4), 1, anyByte()),
  (bytes, at) => spliced(bytes, at, 1, anyByte()),
  (bytes, at) => spliced(bytes, at, shortLength()),
  (bytes, at) =>
    spliced(bytes, at, 0, Buffer.concat(Array(shortLength()).fill(bytes.subarray(at, at + 1 + randomInt(8))))),
  (bytes, at, corpus) => spliced(bytes, at, 0, pieceOf(anyOf(corpus))),
  // A regular expression shows no coverage, so each target names the words that ours look for.
  (bytes, at, _corpus, words) => spliced(bytes, at, 0, anyOf(words)),
  (bytes, at, _corpus, words) => spliced(bytes, at, shortLength(), anyOf(words)),
  swapping(/[^\n]*\n/g),
  swapToken,
  swapToken,
];

export function mutated(corpus, words) {
  let bytes = anyOf(corpus);
  for (let left = anyOf([1, 1, 2, 3, 6]); left > 0; left -= 1) {
    bytes = anyOf(MUTATIONS)(bytes, randomInt(bytes.length + 1), corpus, words);
  }
  return bytes.subarray(0, LONGEST_INPUT);
}

/** Cuts ever smaller pieces out of an input for as long as it still fails. */
export async function shrunk(input, stillFails) {
  let bytes = input;
  let steps = 0;
  for (let length = bytes.length >> 1; length > 0; length >>= 1) {
    for (let at = bytes.length - length; at >= 0 && steps++ < MOST_SHRINKING_STEPS; at -= length) {
      const smaller = spliced(bytes, at, length);
      if (await stillFails(smaller)) bytes = smaller;
    }
  }
  return bytes;
}
