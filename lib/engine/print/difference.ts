// Where the two values of a failed comparison differ, so that a fold never hides it.
const COMPARED =
  /\s(?:is not equal to|to (?:deeply |strictly )?(?:equal|be)|[!=]==?|(?:but )?(?:got|was|received|want(?:ed)?|expected):?)\s/g;
/** So much of one value's start is looked for in the other, to lay the two side by side. */
const ALIGNED_CHARS = 8;

/** The places in a line that holds both values. */
export function differenceWithin(text: string): number[] {
  for (const { 0: verb, index } of text.slice(0, 10_000).matchAll(COMPARED)) {
    const right = index + verb.length;
    const left = text.slice(0, index).indexOf(text.slice(right, right + ALIGNED_CHARS));
    if (left >= 0 && right + ALIGNED_CHARS < text.length) {
      const shared = sharedChars(text, left, text, right);
      return [left + shared, right + shared];
    }
  }
  return [];
}

/** The place in a line whose partner holds the other value. Each has a label or a sign before it. */
export function differenceFrom(text: string, partner: string): number[] {
  const startOf = (line: string): number =>
    /^(?:E {2,})?\s*(?:[-+] ?|[A-Za-z ]{1,20}:\s*)?/.exec(line)?.[0].length ?? 0;
  return [startOf(text) + sharedChars(text, startOf(text), partner, startOf(partner))];
}

function sharedChars(one: string, from: number, other: string, otherFrom: number): number {
  let shared = 0;
  while (from + shared < one.length && one[from + shared] === other[otherFrom + shared]) shared += 1;
  return shared;
}
