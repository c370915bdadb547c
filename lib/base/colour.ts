/** The source of a pattern for a colour code that starts with one of these spellings of the escape character. */
export const colourCode = (escapes: string): string => String.raw`(?:${escapes})\[[\d;:]{0,40}[mK]`;

/** The character itself, or `^[` as `cat -v` and some CI logs spell it. */
export const ESCAPE = String.raw`\x1b|\^\[`;
