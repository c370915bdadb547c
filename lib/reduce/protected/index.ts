/** Where an output came from, as far as anyone told us. */
export interface Origin {
  readonly command: string | undefined;
  readonly tool: string | undefined;
  readonly skipTools: readonly string[];
}

/** What makes the text one that must come back byte for byte, such as "a diff". Nothing, if it may be shortened. */
export function protectedReason(_sample: string, { tool, skipTools }: Origin): string | undefined {
  return tool !== undefined && skipTools.includes(tool) ? 'the output of a skipped tool' : undefined;
}
