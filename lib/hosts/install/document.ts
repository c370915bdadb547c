import { CompressorError } from '../../base/errors.ts';
import type { Format } from '../common/setup.ts';
import {
  applyEdit,
  type Edit,
  isTable,
  nested,
  type Path,
  type Syntax,
  saysTheSame,
  valueAt,
} from './formats/editing.ts';
import { json } from './formats/json.ts';
import { toml } from './formats/toml.ts';
import { yaml } from './formats/yaml.ts';

const SYNTAXES: Readonly<Record<Format, Syntax>> = { json, toml, yaml };
const BYTE_ORDER_MARK = '\ufeff';

/** A settings file in memory. Each change is parsed again, and refused unless it did just what was meant. */
export class SettingsDocument {
  readonly #file: string;
  readonly #syntax: Syntax;
  readonly #mark: string;
  #body: string;
  #tree: unknown;

  constructor(file: string, format: Format, text: string) {
    this.#file = file;
    this.#syntax = SYNTAXES[format];
    this.#mark = text.startsWith(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK : '';
    this.#body = text.slice(this.#mark.length);
    try {
      this.#tree = this.#syntax.parse(this.#body);
    } catch (error) {
      const line = valueAt(error, ['line']);
      throw this.#refusal(`is not valid ${format.toUpperCase()}${line ? ` (line ${line})` : ''}`);
    }
    if (!isTable(this.#tree)) throw this.#refusal('does not hold a table of settings');
  }

  get text(): string {
    return this.#mark + this.#body;
  }

  at(path: Path): unknown {
    return valueAt(this.#tree, path);
  }

  /** Sets a value, and makes the tables that lead to it. */
  set(path: Path, value: unknown): void {
    if (saysTheSame(this.at(path), value)) return;
    const depth = path.findLastIndex((_, length) => (this.at(path.slice(0, length)) ?? undefined) !== undefined);
    const parent = path.slice(0, depth);
    const fits = typeof path[depth] === 'number' ? Array.isArray : isTable;
    if (!fits(this.at(parent))) throw this.#refusal(`has an unexpected kind of value at ${parent.join('.')}`);
    this.#apply({ path: path.slice(0, depth + 1), value: nested(path.slice(depth + 1), value) });
  }

  /** Adds to the end of a list, and makes the list if it is missing. */
  append(path: Path, item: unknown): void {
    const list = this.at(path) ?? undefined;
    if (list === undefined) this.set(path, [item]);
    else this.set([...path, Array.isArray(list) ? list.length : 0], item);
  }

  remove(path: Path): void {
    this.#apply({ path });
  }

  #apply(edit: Edit): void {
    const meant = applyEdit(this.#tree, edit);
    try {
      this.#body = this.#syntax.edit(this.#body, edit);
      this.#tree = this.#syntax.parse(this.#body);
      if (saysTheSame(this.#tree, meant)) return;
    } catch {
      // A result that does not parse is refused like any other wrong one.
    }
    throw this.#refusal(`cannot be edited safely at ${edit.path.join('.')}`);
  }

  #refusal(why: string): CompressorError {
    return new CompressorError('BAD_FILE', `${this.#file} ${why}`);
  }
}
