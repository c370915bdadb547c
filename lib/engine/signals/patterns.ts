/**
 * One pattern that matches wherever any of these does. Write one alternative a line, with an example in the comment
 * after it: a test checks every such example. A text is taken as a pattern's source.
 */
export function anyOf(alternatives: readonly (RegExp | string)[], flags = ''): RegExp {
  return new RegExp(alternatives.map((form) => (typeof form === 'string' ? form : form.source)).join('|'), flags);
}

/** A pattern's source that matches any of these words or phrases, which hold no special characters. */
export function oneOf(words: readonly string[]): string {
  return `(?:${words.join('|')})`;
}
