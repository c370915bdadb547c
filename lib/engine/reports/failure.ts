import { startOf } from '../../base/text.ts';
import { asDisplayed } from '../input/terminal.ts';
import { fold } from '../print/windows.ts';

/** A failed test or a diagnostic, as a report in a machine's format gives it. Each part is the report's own text. */
export interface ReportedFailure {
  /** Of the test or the rule. */
  readonly name: string | undefined;
  readonly message: string;
  /** `file:line:column`, or as much of that as is known. */
  readonly place: string | undefined;
  /** False for a warning, and where the report does not say. */
  readonly isError: boolean;
}

export const STACK_FRAME = /^\s+(?:at \S|File ".*", line \d)|^goroutine \d+ \[/;
/** `cart.js:12:5`, `"cart.py", line 12`, `Cart.cs:line 12` and `t/cart.t line 12`. */
const PLACE =
  /(?<![\w./\\@-])((?:[a-z]:(?=\\))?[\w./\\@-]{1,300}\.[a-z]\w{0,5})(?::|", line |:line | line )(\d+(?::\d+)?)/gi;
const NOT_OUR_CODE =
  /node_modules|site-packages|\/lib\/(?:python|ruby)|\/gems\/|^internal\/.*js$|\/src\/(?:testing|runtime)\/\w+\.go$/;
/** A JVM frame gives a file without its folder, so only the package tells whose it is. */
const JVM_LIBRARY_FRAME = /\bat (?:org\.(?:junit|testng|assertj|hamcrest|opentest4j)|junit|java|jdk|sun)\..*/g;
const SEARCHED_CHARS = 20_000;

/** `src/cart.js:3:7 no-undef: 'total' is not defined.`, within `room`. The message gets at least a third of it. */
export function describe({ name, message, place }: ReportedFailure, room: number): string {
  const third = Math.floor(room / 3);
  const subject = [place && foldedStart(place, third), name && foldedEnd(name, third)].filter(Boolean).join(' ');
  const whole = message.trim();
  const unplaced = place && whole.startsWith(`${place}: `) ? whole.slice(place.length + 2) : whole;
  const lines = unplaced.split('\n', 50).map(asDisplayed);
  const firstFrame = lines.findIndex((line, at) => at > 0 && STACK_FRAME.test(line));
  const said = lines.slice(0, firstFrame < 0 ? undefined : firstFrame).filter((line) => line.trim());
  return foldedEnd([subject, said.join('\n')].filter(Boolean).join(': '), room);
}

const foldedEnd = (text: string, room: number): string => fold(text, [], room, { tail: 0 });
const foldedStart = (text: string, room: number): string => fold(text, [], room, { tail: room });

/** The place in a stack trace: the first in the file that `hint` names, or else the first in the project's own code. */
export function placeIn(trace: string, hint = ''): string | undefined {
  const places = [...startOf(trace, SEARCHED_CHARS).replace(JVM_LIBRARY_FRAME, '').matchAll(PLACE)].filter(
    ([, file = '']) => !NOT_OUR_CODE.test(file),
  );
  const words = hint.split(/[^\w-]+/);
  const isHinted = ([, file = '']: RegExpExecArray): boolean => words.includes(file.replace(/^.*[\\/]|\..*$/g, ''));
  const [, file, line] = places.find(isHinted) ?? places[0] ?? [];
  // A file URL loses its scheme in the pattern, and here its two slashes.
  return file && `${file.replace(/^\/\/(?=\/)/, '')}:${line}`;
}
