// The forms of line that tools of many kinds share. What only one tool prints is in `rules/`, and joins in by its
// role. Every repeat is bounded or cannot overlap its neighbour, and these see a few hundred characters at most.
import { anyOf, oneOf } from './patterns.ts';
import { formsOf } from './rules/tools.ts';
import * as words from './words.ts';

/** Before and after a word that stands alone: it is no part of a path, an identifier, a flag or a quotation. */
const ALONE = /(?<![\w/\\.@$'"`-])/.source;
const ENDS = /(?![\w/\\'"`-]|\.\w)/.source;
/** In a JSON string as it is written, a word may start right after a spelt line end. */
const WORD_START = /(?:\b|(?<=\\[nrt]))/.source;
const FAILURE = oneOf(words.FAILURE_WORDS);
const UNSPACED_FAILURE = oneOf(words.UNSPACED_FAILURE_WORDS);
const WARNING_WORD = oneOf(words.WARNING_WORDS);
const EXCEPTION_SUFFIX = oneOf(words.EXCEPTION_SUFFIXES.map((word) => word[0]?.toUpperCase() + word.slice(1)));
const QUALIFIED_EXCEPTION = `(?:[\\w$]{1,60}(?:\\.|\\\\|::)){0,12}\\w{0,60}${EXCEPTION_SUFFIX}(?::(?!:)| \\[| \\(\\w|\\s*$)`;
const CODE = /(?: ?[[(]?[A-Za-z]{0,8}-?\d{1,6}[\])]?| ?[[(][\w/-]{1,40}[\])])?/.source;
const CAPITALS = oneOf([...words.FAILURE_WORDS, ...words.LEVEL_WORDS]).toUpperCase();

// Failures, trouble and warnings

export const FAILURE_LABEL = anyOf(
  [
    `(?:${ALONE}${FAILURE}|${UNSPACED_FAILURE})${CODE}\\s?(?:\\)?[:：](?!:)|[\\]!])`, // error[E0382]: moved
    /^ {0,4}\(?(?:error|fatal|panic)\)?\s/, // error An unexpected error occurred
    /\s\serror\s\s/, // 25:27  error  x is not defined
    /\b(?:level|lvl|severity)"?[=:] ?"?(?:err|fatal|crit|panic)/, // level=error msg=lost
  ],
  'i',
);
export const FAILURE_IN_CAPITALS = anyOf([
  `${ALONE}${CAPITALS}${ENDS}`, // 10:00:00 ERROR write rejected
  /\b[A-Z]{2,20}_FAILED\b(?![=:(])/, // CREATE_FAILED
  /\.\.FAIL/, // parses dates...FAIL
  /^\s*\[?ERR_[A-Z]/, // ERR_PNPM_OUTDATED_LOCKFILE
]);
export const EXCEPTION = anyOf([
  `^\\s*${QUALIFIED_EXCEPTION}`, // java.io.IOException: closed
  `[:>!"-] ${QUALIFIED_EXCEPTION}`, // test_a - KeyError: 'id'
  `[Uu]n(?:caught|handled)[ .a-z]{0,12} ${QUALIFIED_EXCEPTION}`, // Uncaught TypeError: x
  /\((?:\w{1,40}::){0,4}\w{1,40}Error\)(?:\s*$| \w)/, // undefined method (NoMethodError)
]);
export const CRASH = anyOf([
  `\\b${oneOf(words.CRASH_PHRASES.flatMap((phrase) => [phrase, phrase[0]?.toUpperCase() + phrase.slice(1)]))}\\b`,
  /^\s*(?:Killed|Aborted)\b/, // Killed
  /\b[Aa]ssertion\b.{0,200}\bfailed\b/, // Assertion `n > 0' failed.
  /\b(?:Parse|Syntax|Runtime) [Ee]rror\b/, // PHP Parse error in a.php
  /^Error (?:in|at|on)\b/, // Error in library(x)
  /(?<![\w'"])Error [a-z]+ing \S/, // Error loading the plugin
  ...formsOf('failure'),
]);
/** A label of any sort, for text that cannot be judged line by line: a redraw, a string in JSON, a very long line. */
export const ANY_LABEL = anyOf([
  `${WORD_START}${CAPITALS}(?<!\\b0 [A-Z]{3,9})(?![\\w-])`, // FATAL out of memory
  `(?:${WORD_START}${FAILURE}|${EXCEPTION_SUFFIX}|Fatal|Caused by)(?:\\[\\w{1,12}\\]| [A-Z]{1,4}\\d{1,6})?:(?: \\D|\\\\)`, // TypeError: x
  /Traceback \(/, // Traceback (most recent call last)
  /[✗✘✖❌]/, // ✖ lint
]);

export const TROUBLE = anyOf(
  [
    `${ALONE}${oneOf([
      ...words.FAILURE_WORDS,
      ...words.FAILED_STATES,
      ...words.TROUBLE_WORDS,
      /(?<!=)undefined \w+/.source, // undefined method
      /unknown \w+/.source, // unknown flag
      /no (?:\w+ ){1,3}(?:found|available)/.source, // no matching version found
      /[a-z]{2,20}_failed/.source, // build_failed
      /\w+backoff/.source, // CrashLoopBackOff
      /exited \([1-9]\d*\)/.source, // Exited (137)
    ])}${ENDS}`,
    UNSPACED_FAILURE,
  ],
  'i',
);
export const EXIT_STATUS = anyOf(
  [
    /\b(?:exit(?:ed|ing)?|returned|failed)(?: with)?(?: non-zero)?(?: exit)? (?:code|status):? ?-?[1-9]/, // exited with code 3
    /\bexited with [1-9]/, // the command exited with 2
    /^\+ exit [1-9]/, // + exit 1
  ],
  'i',
);
export const BAD_HTTP_STATUS = anyOf([
  /\bHTTP(?:\/[\d.]+"?)? ?(?:4[0-5]|5\d)\d\b/, // HTTP/1.1 503
  /\bstatus(?:[ _]?code)?"?[=:]? ?(?:4[0-5]|5\d)\d\b/, // status=403
  /\b(?:GET|PUT|POST|PATCH|DELETE) \S{1,200} (?:4[0-5]|5\d)\d\b/, // GET /orders 502 12ms
]);
/** The failure that says this only follows from another. */
export const FOLLOW_ON = anyOf(
  [
    /\b(?:creation|update|operation|task|job|build)(?: was)? cancell?ed\b/, // CREATE_FAILED Resource creation cancelled
    /\bdue to (?:\d+ |the )?(?:previous|earlier|above) (?:errors?|failures?)/, // error: aborting due to 3 previous errors
    /\b(?:dependency|upstream|prerequisite) failed\b|\bskipped because\b/, // error: dependency failed to start
    ...formsOf('follow-on'),
  ],
  'i',
);
/** A tool's own line of that sort, which no test's message can be taken for. */
export const TOOL_FOLLOW_ON = anyOf(formsOf('follow-on'));
/** On a failure's line or the next, this says that the run went on regardless. */
export const IGNORED =
  /^\s*\.{3}ignoring\b|\((?:ignored|ignoring|non-fatal)\)|\b(?:continuing anyway|error ignored)\b/i;
export const COMPARISON = anyOf(
  [
    /\bexpect(?:ed|s|ing)?\b.{0,160}\b(?:got|but|received|actual|found|saw|to \w+)\b/, // expected 3 to equal 4
    /\bwant(?:ed)?\b:? \S/, // Sum(2) = 2, want 3
    /^\s*expect\(/, // expect(received).toBe(expected)
  ],
  'i',
);
/** A comparison that gives both of its values. */
export const MISMATCH = anyOf(
  [
    /\b(?:expected|wanted)\b.{1,160}\b(?:got|received|actual|found|saw|was)\b/, // expected 3 but got 4
    /\bgot\b.{1,160}\b(?:expected|want(?:ed)?)\b/, // got 4, want 3
  ],
  'i',
);
export const WARNING = anyOf(
  [
    `${ALONE}${WARNING_WORD}(?: ?\\[?[A-Z]{0,4}\\d{1,6}\\]?)?(?:\\s?\\)?[:\\]!]|\\s\\s)`, // warning C4996: unsafe
    `^\\s*${WARNING_WORD}\\s`, // warning left-pad@1.3.0
    /:\d+ warning /, // a.js:1:14 warning Missing comment
    /\w{3}Warning\b:/, // DeprecationWarning: use hold()
    /\blevel"?[=:] ?"?warn/, // level=warn
    /警告|경고|⚠/, // ⚠ slow test
    /\bdeprecated\b/, // request is deprecated
    ...formsOf('warning'),
  ],
  'i',
);
export const WARNING_IN_CAPITALS = new RegExp(`${ALONE}WARN(?:ING)?${ENDS}`);
/** A linter's remark whose code says that it is no error, whatever its words. */
export const FINDING = anyOf(formsOf('finding'));
/** The rule that a linter's finding names. */
export const RULE_CODE = anyOf([
  /(?:^|:\d+:? )([A-Z]{1,5}\d{3,4}):? /, // a.py:3:80: E501 line too long
  /\b(?:error|warning) ([A-Z]{2,4}\d{3,5}): /, // a.ts(3,1): error TS2339: no such property
  /^\s*\d+:\d+ +(?:error|warning) .* {2}([@a-z][\w/-]{2,60})$/, // 1:38  warning  unused  no-unused-vars
  /:\d+:? .* [[(](-W[\w=+-]+|[a-z]+(?:[-/][a-z]+)+)[\])]$/, // a.py:3: error: Bad call  [arg-type]
]);
/** Phrases that hold a failure word and say that there was none, or measure something. */
export const NEGATION = anyOf(
  [
    /\b(?:0|no|zero|without)(?: \w+)? (?:errors?|fail\w*|warnings?|vulnerabilities|conflicts?)\b/, // found 0 errors
    /\b\w*(?:errors?|err|fail\w*|warnings?|exception)"? ?[=:] ?"?(?:0(?![\w.])|<?nil>?|null|none|false|""|\[\])/, // error=<nil>
    /\b\w*(?:errors?|err|fail\w*|warnings?|exception)"? ?[=:] ?"?(?:\d+%|\d+\.\d[\d.e-]*%?)(?=$|[\s,|])/, // error: 0.027
    /\b(?:should|expected(?: to)?|on|if)[ -](?:fail|error)\w*/, // should fail without a key
    /\berror rate\b/, // the error rate is low
  ],
  'gi',
);

// The status of a record, such as `CrashLoopBackOff` or `timed_out`

/** A word may be glued to others, unless it is so short that it would turn up by chance. */
function statusPattern(phrases: readonly string[], ...others: readonly RegExp[]): RegExp {
  const forms = phrases.map((phrase) => (phrase.length > 4 ? phrase.replace(' ', '[-_ ]?') : `^${phrase}$`));
  return anyOf([...forms, ...others], 'i');
}
export const FAILED_STATUS = statusPattern(
  [...words.FAILURE_WORDS, ...words.FAILED_STATES, ...words.FAILED_STATUSES],
  /fail|crit|err(?:$|_|image)|back_off|oom_?kill|^(?:exit(?:ed)?|restarting) ?\(?-?[1-9]/,
);
export const TROUBLED_STATUS = statusPattern(words.TROUBLED_STATUSES, /warn|^(?:high|yellow)$/);
export const HARMLESS_STATUS = anyOf(
  [
    /^(?:no|not|non|without|zero|0)[-_ ]?(?:err|fail|crit)/, // no_errors
    /^xfail|expected[-_ ]?fail/, // expected_failure
    /fail[-_]?(?:over|safe)/, // failover
  ],
  'i',
);

// Tests and totals

/** Names a test or a step that failed. What went wrong is on other lines, if anywhere. */
export const FAILED_TITLE = anyOf([
  /^\s*(?:-{3} |\[ {0,3})?(?:FAIL|FAILED|FAILURE|FEHLGESCHLAGEN|PROBLEM)\b/, // --- FAIL: TestSum
  /^\s*Failure:\s*$/, // Failure:
  /^\s*[[(]fail(?:ed)?[\])] /, // [fail] adds
  /^\s*[✗✘✕✖❌×⨯] ?\S/, // ✕ refunds (3 ms)
  /(?:\s|\.{3})(?:FAIL|FAILED|ERROR)!?\]?\s*(?:[[(][^\])]{0,24}[\])])?\s*$/, // test_a FAILED [ 50%]
  /\.{3} ?(?:\*{3})?(?:[Ff]ailed\b|fail$)/, // mypy......Failed
  /\S \(FAILED\b/, // keeps tags (FAILED - 1)
  ...formsOf('title'),
]);
/** An outcome with no name: it closes the report of what is named above it. */
export const BARE_OUTCOME = anyOf([
  /^\s*(?:\w{1,12}: +)?(?:FAIL|FAILED|ERROR)\s*$/, // FAILED
  /^\s*(?:status|result|outcome|state|verdict): +(?:[Ff]ail(?:ed|ure)?|[Ee]rror)\s*$/, // status: failed
]);
export const PASSED = anyOf([
  /^\s*(?:-{3} |\[ {0,8})?(?:ok|OK|PASS|PASSED|Passed|SKIP|SKIPPED)\b(?!.{0,3}\d+ (?:tests?|passed))/, // ok 6 - adds
  /^\s*[✓✔√✅○↓]/, // ✓ adds
  /^\s*[[(](?:pass(?:ed)?|ok|skip(?:ped)?)[\])] /, // [pass] adds
  /(?:\s|\.{3})(?:PASSED|PASS|SKIPPED|OK)\b\]?\s*(?:[[(].{0,80}[\])])?\s*$/, // test_a PASSED [ 50%]
  /\] (?:PASSED|SKIPPED) /, // [gw1] PASSED test_a
  /\.{3} {0,4}(?:ok|pass|[Pp]assed|ignored|[Ss]kipped)\b/, // test a::b ... ok
  ...formsOf('pass'),
]);
/** A test that did not simply pass. */
export const NOT_RUN = /\b(?:skip(?:ped)?|xfail|xpass|todo|pending|ignored)\b/i;
/** A test that failed as it was declared to. */
export const EXPECTED_FAILURE = anyOf([/\(TODO\)/, /\bexpected failure\b/, ...formsOf('expected-failure')]);
export const PROGRESS_DOTS = /^(?:\S{1,200} )?[.sx]{4,}\s*(?:\[ *\d+%\])?$/;
/** Says that a test starts. Its name may hold any word. */
export const ANNOUNCEMENT = anyOf(formsOf('announcement'));
export const TOTALS = anyOf(
  [
    `(?<![\\w.:/#=-])\\d+'? ${oneOf(words.COUNTED_WORDS)}\\b(?![/.=]\\w)`, // 1 failed, 3 passed
    /(?:^\W{0,4}|[,;] |\] )(?:tests(?: run)?|pass(?:ed)?|fail(?:ed|ures)?|errors)[:= ] *\d+(?:[,;.]|\s*$)/, // # fail 1
    /^(?:FAILED|OK) \((?:failures|errors|skipped|expected failures)=\d/, // FAILED (errors=1)
    /^\s*\d+ (?:pass|fail)$/, // 412 pass
    ...formsOf('totals'),
    /\bbuild (?:success(?:ful)?|succeeded|fail(?:ed|ure))\b/, // the build failed
    /(?<![\w.])\d+ (?:out )?of \d+ [a-z]+ [a-z]/, // 3 of 40 checks broke
  ],
  'i',
);
export const FAILING_TOTALS = anyOf(
  [
    /(?<![\w.=])[1-9]\d*'? (?:[a-z]+ ){0,2}(?:fail|error|problem|offense)\w*(?![\w=]|: ?0)/, // 2 tests failed
    /\b(?:fail(?:ed|ures)?|errors)[:= ] *[1-9]/, // failures: 2
    /\bbuild fail|\bsome tests failed/, // build failed
  ],
  'i',
);
/** Captures a number of failures in a line of totals. */
export const FAILED_COUNT = anyOf(
  [
    /(?<![\w.=])(\d+)'? (?:(?:test|spec|example|check)s? )?(?:fail(?:ed|ing|ures?)?|errors?|errored|exceptions?)\b(?![:=]| +\d+(?! [a-z]))/, // 2 tests failed
    /(?<!expected |\d )\b(?:fail(?:ed|ures?)?|errors)[:= ] *(\d+)\b(?! [a-z]{4})/, // failures: 2
    /\+\d+(?: ~\d+)? -(\d+):/, // +77 -3:
  ],
  'gi',
);
/** Such totals count what holds the tests. */
export const OF_SUITES =
  /^\W*(?:test )?(?:suites?|files?|snapshots?|packages?)\b|^\W*\d+ (?:suites?|files?|snapshots?)\b/i;
/** A banner over a part of a runner's output, which names no test. */
export const SECTION_TITLE =
  /^[\W_]*(?:(?:short|test|tests|session|starts|summary|info|failures?|failed|failing|errors?|warnings?|suites?|unhandled|captured|console|live|std(?:out|err)|log|call|setup|teardown|results?|\d+)(?:[\W_]+|$))+$/i;
/** How a build, an install or a test run with no totals says that it went well. */
export const CLOSING_SUCCESS = anyOf([
  /^\W*Successfully (?:installed|built)/, // Successfully installed six-1.16.0
  /^\W*(?:[Bb]uilt|[Cc]ompiled)(?: successfully)? in \d/, // ✓ built in 2.17s
  ...formsOf('success'),
]);

/** A step on the way, which says nothing once the run is over. */
export const PROGRESS = anyOf(
  [
    /^\s*(?:Compiling|Building|Downloading|Downloaded|Fetching|Installing|Unpacking|Collecting|Resolving|Checking)\b/, // Compiling serde
    /^\s*(?:Requirement already satisfied|Using cached|Setting up|Preparing|Selecting|Get:\d|go: downloading)/, // Using cached a.whl
    /^\s*\[ *\d+(?:%|\/\d+)\]|[#=━█▉]{8}.{0,60}\d(?:%| ?[kM]B)|\d%\|.{1,80}\| \d/, // [ 42%] Linking shop
    /^\s*(?:=== (?:RUN|CONT|PAUSE|NAME)|# Subtest:|duration_ms:|\[ RUN )/, // === RUN TestSum
  ],
  'i',
);
/** A row of a table of measurements. */
export const MEASUREMENTS = anyOf([
  /(?:\s\s|\t|[|│]\s*)[\d.,]+ ?(?:%|[kMG]i?B|[mµn]?s)?(?: \w+\/\w+)?(?:\s\s+|\t\s*|\s*[|│]\s*)[\d.,]+/, // cart.py   120   4   97%
  /^\s*(?!0\.0)\d+\.\d+s +[a-z]+ +\S/, // 1.20s call     tests/test_a.py::test_b
  /\d (?:[mµn]s\/(?:op|iter)|ops\/s(?:ec)?)\b|\bcoverage: +\d/, // BenchmarkSum-8 1000 12 ns/op
]);

// The parts of a report

/** Nothing, or only punctuation. */
export const BLANK = /^(?:[^\dA-Za-z\xc0-\u1fff\u3040-\ud7ff]*|\[[A-Z]+\] *)$/;
/** Heads one test's report, but says nothing of its outcome. */
export const CAPTION = /^\s*(?:● |\d{1,4}\)(?: |$))/;
export const BANNER = anyOf([
  /^\s*(?!--- FAIL)([-=_*#~⎯─━═])\1{2,}[ [<]+[^-=_*#~⎯─━═\s]/, // ==== FAILURES ====
  /^== \S.* ==$/, // == Migrating ==
  /^═+╡ \S/, // ══╡ EXCEPTION ╞══
  ...formsOf('banner'),
]);
export const TRACE_OPENER = anyOf(formsOf('opener'));
export const MARKED_DETAIL = anyOf(formsOf('detail'));
export const CAUSE = anyOf([/^\s*(?:Caused by\b|\[cause\]|cause:|Root cause)/, ...formsOf('cause')]);
/** What was wanted and what came, or a changed line of a diff between the two. */
export const VALUE = anyOf(
  [
    /^\W{0,8}(?:expected|received|actual|got|want(?:ed)?|left|right|found|obtained)\b(?: \w+)? ?[:=]/, // received: 422
    /^\W{0,8}(?:but (?:was|got|is)|to (?:be|equal|contain))\b(?: \w+)? ?[:=]/, // but was: 3
    /^\s*[-+](?: +[^\s-+]|[^\s\-+])/, // -   "shipping": 0,
    /^\s*expected\b/, // expected 3 items
  ],
  'i',
);
export const NOTE = anyOf([/(?:^\s*(?:= )?|: )(?:note|help|hint|Anmerkung):/, ...formsOf('note')]);
/** Quoted source code behind a gutter, or the marks under it. */
export const SOURCE = anyOf([
  /^\s*(?:[>❯] ?)?\d*\s*[|│┃](?: |$)(?!.*\|\s*$)/, // > 23 |   expect(a).toBe(201);
  /^\s*[~^][~^ ]*$/, // ^^^^^^
  ...formsOf('source'),
]);
/** The line of quoted code that failed. */
export const POINTED_SOURCE = /^\s*>(?: {3}| ?\d+ *\|)/;
/** Marks that point at the line above. */
export const UNDERLINE = /^[\s|│]*(?:[~^]|[-+]{2})/;

// Places in code

export const PLACE = anyOf([
  /\.[A-Za-z]\w{0,9}(?::\d|\(\d+[,)]|:\[\d)/, // cart.ts:12
  /\.[A-Za-z]\w{0,9}(?::line|"?,? (?:on )?line) \d/, // "cart.py", line 12
  /file:\d/, // Makefile:5
]);
export const BARE_PLACE = /^\S{1,240}:\d+(?::\d+)?:?$/;
export const LEADING_PLACE = anyOf([
  /^\s*(?![\dT[/-]{1,16}:\d\d:\d\d)(?:[A-Z]:)?[^\s:(]{1,240}(?::\d+(?::\d+)?:?|\(\d+,\d+\):)\s/, // a.c:3:1: x
  /^\s*[1-9]\d*:(?:0|[1-9]\d*)\s/, // 25:27  error
]);
export const FRAME = anyOf([
  /^\s*(?:at|by(?= 0x)) \S.{0,380}(?:\d[).]?|\)|\d\]|>)(?: \{| ~?\[.{0,80}\])?\s*$/, // at a.B.run(B.java:13)
  /^\s*#\d+ +(?:0x|\/|\{)/, // #1 0x55 in main
  /^\s*from \S+:\d/, // from app.rb:3
  /^\s*\d+: +(?:0x|<|\w+(?:::|$))/, // 13: shop::bill
  /^\s*(?:-->|[#›❯╵]|┌─|╭─) ?(?:\S+ )?\S+:\d\S*\s*$/, // --> src/a.rs:10:14
  /^\s*\S+:\d+(?::\d+)?(?::? in \S.{0,80}|:in \S+| \+0x\w+|:? ?)$/, // /srv/a.go:12 +0x1d
  /^\s*(?:async |new )?[\w.<>]+ \((?:\S+:\d+:\d+|<anonymous>)\)$/, // run (file:///a.js:7:12)
  ...formsOf('frame'),
]);
export const LIBRARY_CODE = anyOf([
  /\/usr\/(?:lib|include|local\/lib)/, // /usr/include/c++/12/ops.h
  /\/vendor\/|\/gems\/|\/lib\/ruby/, // /app/vendor/orm/db.php
  /libsanitizer|\(in \/(?:usr|lib)|libc[-_.]|\b_start\b/, // in _start
  ...formsOf('library'),
]);

// Programs that log, and programs that run others

/** A record of a running program's log: it stands for itself, whatever came before. */
export const LOG_ENTRY = anyOf([
  /^\W{0,2}(?:\d{4}[-/]\d\d[-/]\d\d|\d\d:\d\d:\d\d|[A-Z][a-z]{2} +\d+,? \d)/, // [2026-01-02 10:00:00] up
  /^\W{0,2}(?:(?:INFO|DEBUG|TRACE)\b|(?:time|ts|level)"?[=:])/, // level=info msg=up
]);
/** A record's time and level, and then the spaces before its text. */
export const LEVEL_AND_SPACES = /^[\d:.,TZ /[\]-]{0,34}((?:ERROR|FATAL|WARN(?:ING)?|INFO|DEBUG)\]?:? +)/;
export const QUIET_LEVEL = /^.{0,48}?(?:\b(?:INFO|DEBUG|TRACE)\b|\blevel"?[=:] ?"?(?:info|debug))/;
/** The label of one of several programs whose lines a tool interleaves. */
export const STREAM_NAME = anyOf([
  /^ {0,12}[a-z][\w.-]{0,40} {1,24}\| /, // web-1  | up
  /^[@\w/-]{1,60}:[a-z][\w:-]{1,30}: /, // shop:test: up
  /^[\w.-]{1,30}\/[\w./-]{1,60} [a-z][\w:-]{1,30}: /, // packages/shop test: up
  /^\[\d{1,3}\](?: |$)/, // [0] up
  /^ {0,12}\[(?!err|fail|fatal|warn|crit|panic|info|debug)[a-z]{2,12}\] /, // [api] up
  ...formsOf('stream'),
]);
const OTHER_LABEL = anyOf([
  / {0,12}\[(?:INFO|info|debug)\](?: |$)/, // [INFO] up
  / ?[│┃┌└├╭╰]─?(?: |$)/, // │ up
  /remote: /, // remote: up
  ...formsOf('prefix'),
]);
/** What a wrapper puts before each line of the program that it runs, and then any label of its own, such as `npm error`. */
export const STREAM_PREFIX = new RegExp(
  `^(?:(?:${STREAM_NAME.source})(?:(?<=#\\d{1,4} )\\d+\\.\\d+ )?|${OTHER_LABEL.source})?((?:[a-z]{2,8} (?:error|ERR!)(?: |$)){0,2})`,
);
