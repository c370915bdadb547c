// A file of its own, so that only a program that needs the parser loads it.
import { parse } from 'jsonc-parser';

/** As much as can be read of JSON with comments, as hosts allow in their settings. */
export const parseCommented = (text: string): unknown => parse(text);
