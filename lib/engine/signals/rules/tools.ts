import type { FormRole, ToolRule } from './rule.ts';

/** Each has a fixture, `test/fixtures/rules/<id>.txt`, with an example of every row. */
export const TOOLS: readonly ToolRule[] = [
  {
    id: 'python',
    lines: [
      { role: 'opener', match: /^\s*(?:Traceback \(most recent|Exception Group Traceback)/ },
      { role: 'cause', match: /^\s*(?:The above exception|During handling of)/ },
      { role: 'frame', match: /^\s*File "/ },
      { role: 'title', match: /^\s*ERROR:? \S+ \(\w+\./ },
      { role: 'library', match: /(?:site|dist)-packages|<frozen |\/lib\/python/ },
    ],
  },
  {
    id: 'pytest',
    lines: [
      { role: 'detail', match: /^E(?: {2,}|\s*$)/ },
      { role: 'source', match: /^> {3}/ },
      { role: 'banner', match: /^_{1,2} [^_\s].{60,} _{1,2}$/ },
      { role: 'title', match: /^\s*ERROR:? \S+::|^ERROR \S+\.py(?: - |$)/ },
      { role: 'pass', match: /(?:^|\s)X(?:FAIL|PASS)\b/ },
      { role: 'frame', match: /^\s*\S+:\d+: (?:\w+(?:Error|Exception|Failure|Warning)|Failed)$/ },
    ],
  },
  {
    id: 'pylint',
    lines: [
      { role: 'failure', match: /:\d+: (?:[EF]\d{4}:|[EF]: |F[5-9]\d\d )/ },
      { role: 'finding', match: /:\d+: [CRW](?:\d{3,4}:?|:) / },
    ],
  },
  {
    id: 'node',
    lines: [
      { role: 'announcement', match: /^\s*▶ / },
      { role: 'library', match: /node_modules|[( ]node:[a-z]|<anonymous>\)|\(native/ },
    ],
  },
  {
    id: 'dart',
    lines: [
      { role: 'totals', match: /^\d\d:\d\d \+\d+[ ~\d-]*: (?:Some tests failed|All tests passed)/ },
      { role: 'title', match: /^\d\d:\d\d \+\d+[ ~\d-]*: .* \[E\]$/ },
      // Each line has the tally so far, and names the test that runs next.
      { role: 'pass', match: /^\d\d:\d\d \+\d+[ ~\d-]*: (?!Some tests failed|All tests passed)/ },
      { role: 'library', match: /\(package:(?:flutter|test|matcher)\w*\/|\(dart:/ },
    ],
  },
  {
    id: 'tap',
    lines: [
      { role: 'announcement', match: /^\s*# Subtest: / },
      { role: 'title', match: /^\s*not ok\b/ },
      { role: 'expected-failure', match: /# (?:TODO|SKIP)\b/ },
      { role: 'prefix', match: /#(?= {2})/ },
    ],
  },
  {
    id: 'go',
    lines: [
      { role: 'announcement', match: /^\s*=== (?:RUN|CONT|PAUSE|NAME) / },
      { role: 'follow-on', match: /^FAIL\t\S+\s+(?:[\d.]+s|\[(?:build|setup) failed\])$/ },
      { role: 'success', match: /^\W*ok\s+\S+\s+(?:[\d.]+s|\(cached\))/ },
      { role: 'library', match: /\/usr\/local\/go|\/go\/(?:src|pkg)\/|\/src\/(?:testing|runtime)\/\w+\.go/ },
    ],
  },
  {
    id: 'klog',
    lines: [
      { role: 'failure', match: /^[EF]\d{4} \d/ },
      { role: 'warning', match: /^W\d{4} \d/ },
    ],
  },
  {
    id: 'rust',
    lines: [
      { role: 'failure', match: /\bpanicked at\b/ },
      { role: 'success', match: /^\W*Finished \S+ / },
      { role: 'library', match: /\/rustc\/|\/\.cargo\/|^\s*\d+: +<?(?:core|std|alloc|__rustc|rust_begin|fn\()/ },
    ],
  },
  {
    id: 'jvm',
    lines: [
      { role: 'frame', match: /^\s*\.\.\. \d+ (?:more|common)/ },
      { role: 'library', match: /Native Method|\.\.\. \d+ / },
      { role: 'library', match: /\bat (?:java|javax|jdk|sun|kotlin|kotlinx|scala|akka|reactor|okhttp3|junit)\./ },
      { role: 'library', match: /\bat (?:io\.(?:netty|grpc)|com\.(?:sun|google|fasterxml|zaxxer|mysql))\./ },
      { role: 'library', match: /\bat org\.(?:junit|apache|springframework|gradle|hibernate|mockito|testng)\./ },
      { role: 'library', match: /\bat org\.(?:assertj|opentest4j|eclipse|postgresql|h2)\./ },
    ],
  },
  {
    id: 'dotnet',
    lines: [
      { role: 'title', match: /^\s*Failed \S+ \[/ },
      // Docker prints the same arrow before the id of each layer.
      { role: 'cause', match: /^\s*(?:---> (?:\w+\.\w|\w*Exception\b)|Inner ?[Ee]xception)/ },
      { role: 'library', match: /\bat (?:async )?(?:System|Microsoft|Xunit|NUnit)\./ },
    ],
  },
  {
    id: 'maven',
    lines: [
      {
        role: 'follow-on',
        match:
          /^\[ERROR\] +(?:-> \[Help|\[Help \d|To see the full|Re-run Maven|For more information|Please refer to|After correcting)/,
      },
      {
        role: 'follow-on',
        match: /^\[ERROR\] (?:COMPILATION ERROR|Failed to execute .{0,300}: Compilation failure)[ :]*$/,
      },
    ],
  },
  {
    id: 'npm',
    lines: [
      {
        role: 'follow-on',
        match: /^npm (?:ERR!|error) (?:Failed at the|Test failed|Lifecycle script|command failed|Exit status)/,
      },
    ],
  },
  {
    id: 'phpunit',
    lines: [
      { role: 'failure', match: /^Failed asserting that / },
      { role: 'follow-on', match: /^(?:FAILURES|ERRORS)!$/ },
    ],
  },
  { id: 'apt', lines: [{ role: 'announcement', match: /^(?:Get|Hit|Ign):\d+ [a-z+]+:\// }] },
  { id: 'elixir', lines: [{ role: 'failure', match: /^\s*\*\* \(/ }] },
  { id: 'gcc', lines: [{ role: 'note', match: /: {3}required from / }] },
  {
    id: 'make',
    lines: [
      { role: 'failure', match: /: \*\*\* / },
      { role: 'follow-on', match: /: \*\*\* (?:\[.{1,200}\] Error \d+$|Waiting for unfinished)/ },
    ],
  },
  {
    id: 'cmake',
    lines: [
      { role: 'failure', match: /\bCMake [Ee]rror\b/ },
      { role: 'success', match: /^\W*100%\] Built / },
    ],
  },
  { id: 'googletest', lines: [{ role: 'announcement', match: /^\s*\[ RUN +\] / }] },
  { id: 'valgrind', lines: [{ role: 'prefix', match: /==\d{1,8}== |--\d{1,8}-- / }] },
  { id: 'buildkit', lines: [{ role: 'stream', match: /^#\d{1,4} (?! *0x|\/|\{)/ }] },
  { id: 'ruff', lines: [{ role: 'finding', match: /^[A-Z]{1,5}\d{3,4} (?:\[\*\] )?[A-Z`]/ }] },
  { id: 'rustfmt', lines: [{ role: 'failure', match: /^Diff in \S.{0,300}:\d+:$/ }] },
  { id: 'latex', lines: [{ role: 'failure', match: /^! (?:[A-Z][a-z]+|LaTeX) / }] },
  {
    id: 'ansible',
    lines: [
      { role: 'banner', match: /^(?:TASK|PLAY|RUNNING HANDLER) .{0,200} \*{3,}$/ },
      { role: 'announcement', match: /^(?:ok|changed|skipping): \[/ },
    ],
  },
];

export function formsOf(...roles: readonly FormRole[]): RegExp[] {
  return TOOLS.flatMap(({ lines }) => lines.filter(({ role }) => roles.includes(role)).map(({ match }) => match));
}
