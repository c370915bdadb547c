// What a failed test has to say. A report gives a short message, a longer text or both, and either may be of no use.
import { STACK_FRAME } from './failure.ts';

const GENERIC_WORDS = new Set(
  `a an the has was with in no not see below details test tests case step suite build compile compilation collection
  setup teardown runtime assert assertion unknown unexpected uncaught unhandled fail failed failure error errors errored
  exception occurred found result exit exited code status null none undefined`.split(/\s+/),
);
/** The name of an exception alone, and NUnit's pointers to a suite's tests or to a test's suite. */
const STOCK_MESSAGE = /^(?:[\w.]*(?:Error|Exception)$|One or more child tests |\w*SetUp failed in \S+$)/;
const LONGEST_GENERIC = 100;

/** Whether a message says no more than that something failed, as "Failed" and "Build error" do. */
export function isGeneric(message: string): boolean {
  if (message.length > LONGEST_GENERIC) return false;
  const words = message
    .toLowerCase()
    .replace(/\b(code|status) \d+/, '$1')
    .split(/[\s.:!()[\]_]+/);
  return STOCK_MESSAGE.test(message) || words.every((word) => word === '' || GENERIC_WORDS.has(word));
}

/** The message, unless the text says it better. */
export function bestMessage(message: string, text: string): string {
  const exception = exceptionIn(text) ?? exceptionIn(message);
  if (exception === undefined) {
    const said = isGeneric(message) ? withoutProgress(text) : message;
    return said === '' || STACK_FRAME.test(` ${firstLine(said)}`) ? message : said;
  }
  if (isGeneric(message) || exceptionIn(message) !== undefined) return exception;
  if (message.includes(firstLine(exception))) return message;
  return exception.includes(firstLine(message)) ? exception : `${message}\n${exception}`;
}

const firstLine = (text: string): string => text.split('\n', 1).join('').trim();

const PYTEST_EXCEPTION = /^E(?: {3}|\s*$)/;
const PYTHON_FRAME = /^\s*File ".*", line \d/;
/** What a test printed follows its traceback, and may hold others that it only logged. */
const CAPTURED = /^(?:Std(?:out|err):$|Captured \w+:$|-+ >> begin captured )/m;

/** The exception that ends a Python traceback, in pytest's style or in Python's own. */
export function exceptionIn(text: string): string | undefined {
  const [trace = ''] = text.split(CAPTURED, 1);
  // A group of exceptions draws a bar down its left side.
  const lines = trace.split(/\r?\n/).map((line) => line.replace(/^ +\| /, ''));
  const last = lines.findLastIndex((line) => PYTEST_EXCEPTION.test(line) && line.trim() !== 'E');
  if (last >= 0) {
    const marked = lines.slice(
      lines.findLastIndex((line, at) => at < last && !PYTEST_EXCEPTION.test(line)) + 1,
      last + 1,
    );
    const indent = marked[0]?.slice(1).search(/\S/) ?? 0;
    const said = marked.map((line) => line.slice(1 + indent)).join('\n');
    // For a syntax error the marked lines start with a frame.
    return afterLastFrame(marked.map((line) => line.slice(1))) ?? said;
  }
  return afterLastFrame(lines);
}

function afterLastFrame(lines: readonly string[]): string | undefined {
  const frame = lines.findLastIndex((line) => PYTHON_FRAME.test(line));
  const indent = lines[frame]?.search(/\S/) ?? 0;
  const start = lines.findIndex((line, at) => at > frame && /\S/.test(line.slice(0, indent)));
  return start < 0 ? undefined : lines.slice(start).join('\n').trim();
}

/** The lines with which Go's runner frames what a test or the compiler printed. */
const PROGRESS = /^\s*(?:=== [A-Z]+ |--- (?:FAIL|PASS|SKIP): |(?:FAIL|PASS)$|# \S+(?: \[\S+\])?$)/;

export function withoutProgress(text: string): string {
  return text
    .split('\n')
    .filter((line) => !PROGRESS.test(line))
    .join('\n')
    .trim();
}
