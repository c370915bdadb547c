const OWN = /(?:^|_)(?:(?:trc|tool_result_compressor)_(?:restore|compress|pack|stats)|restore_result)$/;
const READING_ALONE = /^(?:read|view|cat|open|notebook_read)$/;
const READING =
  /(?:^|_)(?:(?:read|view|open|cat)_(?:text_|many_|multiple_)?files?|file_read|fs_read|get_file_contents?|str_replace_(?:editor|based_edit_tool)|text_editor)$/;

/** Hosts join a server's name to a tool's in many ways: `mcp__trc__restore`, `trc.restore`, `readFile`. */
function snakeCase(name: string): string {
  return name
    .replace(/([a-z])([A-Z])/g, '$1_$2')
    .replace(/[^A-Za-z\d]+/g, '_')
    .toLowerCase();
}

export function isOwnTool(name: string): boolean {
  return OWN.test(snakeCase(name));
}

/** A bare verb counts only as the whole name: `slack_read` reads no file. */
export function isReadingTool(name: string): boolean {
  const words = snakeCase(name);
  return READING_ALONE.test(words) || READING.test(words);
}
