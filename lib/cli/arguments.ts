import { cac } from 'cac';
import { CompressorError } from '../base/errors.ts';
import { flagOf } from '../base/option-names.ts';
import type { OptionTable } from '../options/option.ts';
import { checkOptions, quoted } from '../options/read.ts';
import type { Call, Command } from './command.ts';

// cac turns `007` into 7, loses a bare `-` and lets a switch swallow the next word. A character that no argument can
// hold goes in front of every value while cac parses, so each one comes out as it was typed.
const SHIELD = '\0';
const unshielded = (value: string): string => value.slice(SHIELD.length);

const usageError = (message: string): CompressorError => new CompressorError('BAD_OPTION', message);

/** Reads a command's words, or throws a usage error that names the one at fault. */
export function parseArguments(command: Command, words: readonly string[]): Call<OptionTable> | 'help' {
  const parsed = cac().parse(['', '', ...shielded(words, command.options)], { run: false });
  const { '--': rest, help, ...typed } = parsed.options as Record<string, string | string[]>;
  if (help) return 'help';

  const values = Object.entries(typed).map(([key, value]) => {
    const option = command.options[key];
    const read = [value].flat().map((one) => option?.fromText(unshielded(one)));
    if (read.length > 1 && !option?.repeats) throw usageError(`${flagOf(key)} is given more than once`);
    return [key, option?.repeats ? read.flat() : read[0]];
  });
  const flags = checkOptions(command.options, Object.fromEntries(values), flagOf);

  const afterDashes = [rest ?? []].flat();
  const args = [...parsed.args.map(unshielded), ...(command.takesProgram ? [] : afterDashes)];
  const extra = args[command.maxArgs ?? 0];
  if (extra !== undefined) {
    const remedy = command.takesProgram ? 'put -- before the program' : 'see --help';
    throw usageError(`unexpected argument ${quoted(extra)}; ${remedy}`);
  }
  return { args, flags, program: command.takesProgram ? afterDashes : [] };
}

/** Rewrites each flag as `--key=value`. Only the documented spelling passes: cac alone would take several others. */
function shielded(words: readonly string[], options: OptionTable): string[] {
  const keys = new Map(Object.keys(options).map((key) => [flagOf(key), key]));
  const rewritten: string[] = [];
  const queue = [...words];
  for (let word = queue.shift(); word !== undefined; word = queue.shift()) {
    if (word === '--') return [...rewritten, word, ...queue];
    if (word === '--help' || word === '-h') return ['--help'];
    if (word === '-' || !word.startsWith('-')) {
      rewritten.push(SHIELD + word);
      continue;
    }
    const [flag = '', ...afterEquals] = word.split('=');
    const key = keys.get(flag);
    if (key === undefined) throw usageError(`unknown flag ${quoted(flag)}; see --help`);
    let value = afterEquals.length > 0 ? afterEquals.join('=') : undefined;
    if (options[key]?.placeholder === undefined) {
      if (value !== undefined) throw usageError(`${flag} takes no value`);
    } else if (value === undefined) {
      value = queue.shift();
      if (value === undefined || /^--(?:[a-z]|$)/.test(value)) {
        throw usageError(`${flag} needs a value; write ${flag}=VALUE for one that starts with two dashes`);
      }
    }
    rewritten.push(`--${key}=${SHIELD}${value ?? ''}`);
  }
  return rewritten;
}
