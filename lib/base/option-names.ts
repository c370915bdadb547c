/** `minChars` as a flag: `--min-chars`. */
export function flagOf(option: string): string {
  return `--${option.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`)}`;
}

/** `minChars` as a variable: `TRC_MIN_CHARS`. */
export function variableOf(option: string): string {
  return `TRC_${option.replace(/[A-Z]/g, '_$&').toUpperCase()}`;
}
