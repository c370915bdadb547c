import { type Handler, Parser, type ParserOptions } from 'htmlparser2';

/** The one parser of XML and HTML. It forgives a document that is cut off, and a missing end tag. */
export function markupParser(handler: Partial<Handler>, options: ParserOptions): Parser {
  return new Parser(handler, options);
}
