// Secrets in tables: under a heading such as `password`, or beside it where each row is one field.
import { isSecretOf } from './assignments.ts';
import { isExpression, isWords } from './harmless.ts';
import { meaningOf } from './names.ts';
import type { Follower, Secret } from './rule.ts';

interface Cell extends Secret {
  readonly text: string;
}

interface Layout {
  /** A line of this layout has it. */
  readonly sign: RegExp;
  /** Global. A cell with what ends it; the first or the second group is its text. */
  readonly cell: RegExp;
  /** Whether a cell is known by its place on the line, as empty ones leave no trace. */
  readonly isAligned?: boolean;
}

const PADDED: Layout = { sign: /(?:^| )[|│┃](?: |$)/, cell: /()(.*?)(?:(?<![^ ])[|│┃](?![^ ])|$)/gy };
const LAYOUTS: readonly Layout[] = [
  PADDED,
  { sign: /\|/, cell: /()([^|]*)(?:\||$)/gy },
  { sign: /\t/, cell: /(?:"((?:[^"]|"")*)"|([^\t]*))(?:\t|$)/gy },
  { sign: /,/, cell: /(?: ?"((?:[^"]|"")*)"|([^,]*))(?:,|$)/gy },
  { sign: /;/, cell: /(?:"((?:[^"]|"")*)"|([^;]*))(?:;|$)/gy },
  { sign: /\S {2}/, cell: /()( *\S+(?: \S+)*)/gy, isAligned: true },
];
/** The lines that frame a table, or underline its headings. */
export const RULER = /^(?=.{0,9}[-=─━═]{2})[-=+|:\s\u2500-\u257f]+$/;
const HEADING = /^(?:[#_]?\p{L}[\p{L}\d_./-]{0,50}(?: [\p{L}\d_()%#/-]{1,20}){0,3}|\(index\)|#|)$/u;
/** How psql starts each record of its expanded form. */
const RECORD = /^-\[ RECORD \d+ \]/;
/** A quoted cell may go on over a few lines, which must not end its table. */
const MOST_ODD_LINES = 3;

function cellsOf(line: string, { cell }: Layout): Cell[] {
  const cells: Cell[] = [];
  for (const { index, 0: whole, 1: quoted, 2: bare } of line.matchAll(cell)) {
    // After a last cell that is not empty, the end of the line matches once more.
    if (whole === '' && cells.length > 0 && !/[|│┃\t,;]$/.test(line)) break;
    const text = (bare ?? quoted ?? '').trim().replace(/^(`|\*\*|')(.+)\1$/, '$2');
    const start = index + whole.indexOf(text, bare === undefined ? 1 : 0);
    cells.push({ text, start, end: start + text.length });
  }
  return cells;
}

/** In a heading, capitals say nothing: the `SECRET` of a Kubernetes listing names one. */
const nameIn = ({ text }: Cell): string => (/^[A-Z]+$/.test(text) ? text.toLowerCase() : text.replaceAll(' ', '_'));

const isSecretCell = (name: string, { text }: Cell): boolean =>
  !/^(?:\(?null\)?|\\N|n\/a)$/i.test(text) && isSecretOf(name, text);

/**
 * Reads a line that has a secret's name. It may be a table's headings, or a row with that name and its value.
 * `lineAbove` gives the last line before it that is no ruler.
 */
export function readTableLine(
  line: string,
  lineAbove: () => string,
): { secrets?: Secret[]; follower?: Follower | undefined } {
  const layout = LAYOUTS.find(({ sign }) => sign.test(line.trim()));
  if (!layout) return /^ \w+ *$/.test(line) ? { follower: onlyColumn(line.trim()) } : {};
  const cells = cellsOf(line, layout);
  const named = cells.filter((cell) => HEADING.test(cell.text) && meaningOf(nameIn(cell)));
  if (named.length === 0) return {};

  const above = lineAbove();
  const isExpanded =
    layout === PADDED && /^\w+ +\| /.test(line) && (RECORD.test(above) || /^\w* +\|(?: |$)/.test(above));
  const [first] = cells;
  if (isExpanded && first && named[0] === first) {
    const start = line.indexOf('| ') + 2;
    const text = line.slice(start).trimEnd();
    const value = { text, start, end: start + text.length };
    const isOneField = cells.length === 2 || RECORD.test(above) || cellsOf(above, layout).length === 2;
    if (isOneField) return { secrets: isSecretCell(nameIn(first), value) ? [value] : [] };
  }
  // A sentence has a space after its comma.
  const isAlike = layout.sign.test(above) && (!layout.sign.test(',') || above.includes(', ') === line.includes(', '));
  const cellsAbove = isAlike ? cellsOf(above, layout) : [];
  const isRow = cellsAbove.length === cells.length && (!layout.isAligned || cellsAbove[1]?.start === cells[1]?.start);
  if (!isRow && areHeadings(line, cells, layout)) return { follower: rowsUnder(cells, named, layout) };
  return { secrets: isRow ? named.flatMap((name) => valueBeside(name, cells)) : [] };
}

function areHeadings(line: string, cells: readonly Cell[], layout: Layout): boolean {
  if (cells.length < 2 || !cells.every(({ text }) => HEADING.test(text))) return false;
  // A list of names in source code or JSON ends in a comma.
  if (layout.sign.test(',;') && cells.at(-1)?.text === '' && (cells.length < 3 || /[\s"']/.test(line))) return false;
  // Help has a command in small letters and its description with a capital.
  return !layout.isAligned || new Set(cells.map(({ text }) => /^\p{Ll}/u.test(text))).size === 1;
}

/** The next cell may as well be a type or a description, so it must not read like one. */
function valueBeside(name: Cell, cells: readonly Cell[]): Cell[] {
  const at = cells.indexOf(name);
  const value = cells[at + 1];
  if (!value || at > 2 || /[\s"\\]/.test(value.text) || !/[a-z]/i.test(value.text) || isExpression(value.text))
    return [];
  const isUnlikeWords = /^[A-Za-z]{4,}\d+$/.test(value.text) || !isWords(value.text);
  return isUnlikeWords && /\d/.test(value.text) && isSecretCell(nameIn(name), value) ? [value] : [];
}

function rowsUnder(headings: readonly Cell[], named: readonly Cell[], layout: Layout): Follower {
  const columns = named.map((heading) => ({ heading, name: nameIn(heading), at: headings.indexOf(heading) }));
  // Aligned headings may be only one space apart.
  const words = headings.flatMap(({ text }) => text.split(' ')).length;
  let oddLines = 0;
  return (line) => {
    if (RULER.test(line)) return [];
    const cells = cellsOf(line, layout);
    // A row may lack empty cells at its end, and pandas numbers its rows under no heading.
    const isRow = layout.isAligned ? cells.length > 1 && cells.length <= words + 1 : cells.length === headings.length;
    oddLines = isRow ? 0 : oddLines + 1;
    if (!isRow) return line.trim() === '' || layout.isAligned || oddLines > MOST_ODD_LINES ? undefined : [];
    return columns.flatMap(({ heading, name, at }) => {
      const cell = layout.isAligned
        ? cells.find(({ start, end }) => start === heading.start || end === heading.end)
        : cells[at];
      return cell && cell.text !== heading.text && isSecretCell(name, cell) ? [cell] : [];
    });
  };
}

/** With one column, psql draws nothing but the line under its heading. */
function onlyColumn(name: string): Follower {
  let isUnderlined = false;
  return (line) => {
    if (!isUnderlined) {
      isUnderlined = RULER.test(line);
      return isUnderlined ? [] : undefined;
    }
    const text = line.trim();
    const cell = { text, start: 1, end: 1 + text.length };
    if (!/^ \S/.test(line)) return undefined;
    return isSecretCell(name, cell) ? [cell] : [];
  };
}
