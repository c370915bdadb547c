/** The source of a pattern for a colour code. Its escape character is raw, or `^[` as `cat -v` and some CI logs have it. */
export const COLOUR_CODE = String.raw`(?:\x1b|\^\[)\[[\d;:]{0,40}[mK]`;
