// The words and forms that tools of many kinds share. Every repeat is bounded or cannot overlap its neighbour, and
// the text that these see is a few hundred characters at most.

const ERROR_WORDS =
  'error|fatal|panic|exception|failure|failed|fail|critical|severe|aborted|' +
  'fehler|erreur|errore|erro|fout|fel|feil|fejl|virhe|hata|hiba|chyba|błąd|eroare|lỗi|galat|échec|fallo|falha|' +
  'ошибка|помилка|σφάλμα|خطأ|שגיאה';
/** These scripts put no space before a word. */
const UNSPACED_ERROR_WORDS = '错误|錯誤|失败|失敗|异常|エラー|오류|에러|실패';
const WARNING_WORDS = 'warning|warn|warnung|avertissement|attention|advertencia|aviso|avviso|предупреждение';
/** A word stands alone: it is no part of a path, an identifier, a flag or a quotation. */
const ALONE = '(?<![\\w/\\\\.@$\'"`-])';
const ENDS = '(?![\\w/\\\\\'"`-]|\\.\\w)';

export const BLANK = /^(?:[^\dA-Za-z\xc0-\u1fff\u3040-\ud7ff]*|\[[A-Z]+\] *)$/;
export const ERROR_LABEL = new RegExp(
  `(?:${ALONE}(?:${ERROR_WORDS})|${UNSPACED_ERROR_WORDS})(?: ?[[(]?[A-Za-z]{0,8}-?\\d{1,6}[\\])]?| ?[[(][\\w/-]{1,40}[\\])])?\\s?(?:\\)?[:：](?!:)|[\\]!])|` +
    `^ {0,4}(?:error|fatal|panic)\\s|\\s\\serror\\s\\s|\\b(?:level|lvl|severity)"?[=:] ?"?(?:err|fatal|crit|panic)`,
  'i',
);
export const ERROR_IN_CAPITALS = new RegExp(
  `${ALONE}(?:ERROR|ERR|FATAL|FAIL|FAILED|FAILURES?|PANIC|CRITICAL|CRIT|SEVERE|EMERG|CRASHED|BROKEN|CONFLICT|PROBLEM|FEHLER|FEHLGESCHLAGEN|ÉCHEC|FALLO|ERREUR|ОШИБКА)${ENDS}|` +
    '\\.\\.FAIL|^[EF]\\d{4} \\d|^\\s*\\[?ERR_[A-Z]',
);
/** A linter's code after a place, whose letter is its severity. */
export const ERROR_CODE = /:\d+: (?:[EF]\d{4}:|[EF]: |F[5-9]\d\d )/;
export const WARNING_CODE = /:\d+: [CRW](?:\d{3,4}:?|:) /;
export const EXCEPTION =
  /(?:^\s*|[:>!"-] |[Uu]n(?:caught|handled)[ .a-z]{0,12} )(?:[\w$]{1,60}(?:\.|\\|::)){0,12}\w{0,60}(?:Error|Exception|Failure|Fault|Panic)(?::(?!:)| \[| \(\w|\s*$)|\((?:\w{1,40}::){0,4}\w{1,40}Error\)(?:\s*$| \w)/;
export const CRASH =
  /\bpanicked at\b|\b[Ss]egmentation fault\b|\bcore dumped\b|^\s*(?:Killed|Aborted)\b|\b[Aa]ssertion\b.{0,200}\bfailed\b|: \*\*\* |^\s*\*\* \(|\b(?:CMake|Parse|Syntax|Runtime) [Ee]rror\b|^Error (?:in|at|on)\b|(?<![\w'"])Error [a-z]+ing \S|\bundefined (?:reference|symbol)\b/;
/** Leads each line of an explanation, in pytest and its imitators. */
export const MARKED_DETAIL = /^E(?: {2,}|\s*$)/;
export const CAUSE =
  /^\s*(?:Caused by\b|\[cause\]|cause:|---> \w|Inner ?[Ee]xception|Root cause|The above exception|During handling of)/;
export const TRACE_OPENER = /^\s*(?:Traceback \(most recent|Exception Group Traceback)/;
export const EXIT_STATUS =
  /\b(?:exit(?:ed|ing)?|returned|failed)(?: with)?(?: non-zero)?(?: exit)? (?:code|status):? ?-?[1-9]|^\+ exit [1-9]/i;

/** Names a test or a step that failed. What went wrong is on other lines, if anywhere. */
export const FAILED_TITLE =
  /^\s*(?:(?:-{3} |\[ {0,3})?(?:FAIL|FAILED|FAILURE|FEHLGESCHLAGEN|PROBLEM)\b|Failed \S+ \[|Failure:\s*$|not ok\b|[✗✘✕✖❌×⨯] ?\S|ERROR:? \S+(?:::| \(\w+\.))|(?:\s|\.{3})(?:FAIL|FAILED|ERROR)!?\]?\s*(?:[[(][^\])]{0,24}[\])])?\s*$|\.{3} ?(?:\*{3})?[Ff]ailed\b|\S \(FAILED\b/;
/** A test that failed as it was declared to. */
export const EXPECTED_FAILURE = /# (?:TODO|SKIP)\b|\(TODO\)|\bexpected failure\b/;
/** An outcome with no name: it closes the report of what is named above it. */
export const BARE_OUTCOME =
  /^\s*(?:\w{1,12}: +)?(?:FAIL|FAILED|ERROR)\s*$|^\s*(?:status|result|outcome|state|verdict): +(?:[Ff]ail(?:ed|ure)?|[Ee]rror)\s*$/;
/** Says that a test starts. Its name may hold any word. */
export const ANNOUNCEMENT = /^\s*(?:# Subtest: |=== (?:RUN|CONT|PAUSE|NAME) |\[ RUN +\] )/;
/** Heads one test's report, but says nothing of its outcome. */
export const CAPTION = /^\s*(?:● |\d{1,4}\)(?: |$))/;
export const BANNER =
  /^\s*(?!--- FAIL)([-=_*#~⎯─━═])\1{2,}[ [<]+[^-=_*#~⎯─━═\s]|^_{1,2} [^_\s].{60,} _{1,2}$|^== \S.* ==$/;
export const PASSED =
  /^\s*(?:-{3} |\[ {0,8})?(?:ok|OK|PASS|PASSED|Passed|SKIP|SKIPPED|XFAIL|XPASS)\b(?!.{0,3}\d+ (?:tests?|passed))|^\s*[✓✔√✅○↓]|(?:\s|\.{3})(?:PASSED|PASS|SKIPPED|XFAIL|XPASS|OK)\b\]?\s*(?:[[(].{0,80}[\])])?\s*$|\] (?:PASSED|SKIPPED|XFAIL) |\.{3} {0,4}(?:ok|[Pp]assed|ignored|[Ss]kipped)\b/;
export const PROGRESS_DOTS = /^(?:\S{1,200} )?[.sx]{4,}\s*(?:\[ *\d+%\])?$/;

export const TROUBLE = new RegExp(
  `${ALONE}(?:errors?|fail(?:s|ed|ure|ing)?|fatal|exception|cannot|can.t|could(?: not|n.t)|unable to|denied|refused|` +
    'rejected|declined|invalid|illegal|missing|(?<!=)undefined \\w+|unresolved|unexpected(?:ly)?|expecting|differ(?:s|ence)?|unsupported|unauthorized|' +
    'unhealthy|unhandled|unmet|uncaught|forbidden|timed out|conflicts?|mismatch(?:ed)?|killed|crash(?:ed)?|broken|' +
    'corrupt(?:ed)?|violat(?:es|ion|ed)|exceeded|deadlock|overflow|out of memory|abort(?:ed|ing)|wrong|vulnerabilit(?:y|ies)|' +
    'not (?:found|allowed|permitted|defined|supported|installed|recogni[sz]ed|match|exist)|no such|no space|unknown \\w+|' +
    'no (?:\\w+ ){1,3}(?:found|available)|\\w*backoff|oomkilled|restarting|evicted|exited \\([1-9]\\d*\\)|' +
    `fehlgeschlagen|nicht gefunden|introuvable|impossible|no se (?:puede|pudo)|не удалось|${ERROR_WORDS})${ENDS}|${UNSPACED_ERROR_WORDS}`,
  'i',
);
export const BAD_HTTP_STATUS =
  /(?:\bHTTP(?:\/[\d.]+"?)?|\bstatus(?:[ _]?code)?"?[=:]?|\b(?:GET|PUT|POST|PATCH|DELETE) \S{1,200}(?= )) ?5\d\d\b/;
export const WARNING = new RegExp(
  `${ALONE}(?:${WARNING_WORDS})(?: ?\\[?[A-Z]{0,4}\\d{1,6}\\]?)?(?:\\s?\\)?[:\\]!]|\\s\\s)|^\\s*(?:${WARNING_WORDS})\\s|` +
    '\\w{3}Warning\\b:|\\blevel"?[=:] ?"?warn|警告|경고|⚠|^W\\d{4} \\d|\\bdeprecated\\b',
  'i',
);
export const WARNING_IN_CAPITALS = new RegExp(`${ALONE}WARN(?:ING)?${ENDS}`);
/** Phrases that hold a failure word and say that there was none, or measure something. */
export const NEGATION =
  /\b(?:0|no|zero|without)(?: \w+)? (?:errors?|fail\w*|warnings?|vulnerabilities|conflicts?)\b|\b\w*(?:errors?|err|fail\w*|warnings?|exception)"? ?[=:] ?"?(?:0(?![\w.])|(?:\d+%|\d+\.\d[\d.e-]*%?)(?=$|[\s,|])|<?nil>?|null|none|false|""|\[\])|\b(?:should|expected(?: to)?|on|if)[ -](?:fail|error)\w*|\berror rate\b/gi;

const COUNTED =
  'passed|passing|failed|failing|failures?|errors?|warnings?|problems?|issues?|offenses?|tests?|specs?|examples?|' +
  'assertions?|scenarios?|checks?|skipped|vulnerabilit(?:y|ies)';
export const TOTALS = new RegExp(
  `(?<![\\w.:/#=-])\\d+'? (?:${COUNTED})\\b(?![/.=]\\w)|(?:^\\W{0,4}|[,;] |\\] )(?:tests(?: run)?|pass(?:ed)?|fail(?:ed|ures)?|errors)[:= ] *\\d+(?:[,;.]|\\s*$)|` +
    '\\bbuild (?:success(?:ful)?|succeeded|fail(?:ed|ure))\\b|(?<![\\w.])\\d+ (?:out )?of \\d+ [a-z]+ [a-z]',
  'i',
);
export const FAILING_TOTALS =
  /(?<![\w.=])[1-9]\d*'? (?:[a-z]+ ){0,2}(?:fail|error|problem|offense)\w*(?![\w=]|: ?0)|\b(?:fail(?:ed|ures)?|errors)[:= ] *[1-9]|\bbuild fail/i;

/** How a build, an install or a test run with no totals says that it went well. */
export const CLOSING_SUCCESS =
  /^\W*(?:Finished \S+ |Successfully (?:installed|built)|ok\s+\S+\s+(?:[\d.]+s|\(cached\))|100%\] Built )/;

/** What was wanted and what came, or a changed line of a diff between the two. */
export const VALUE =
  /^\W{0,8}(?:expected|received|actual|got|want(?:ed)?|left|right|but (?:was|got|is)|found|obtained|to (?:be|equal|contain))\b(?: \w+)? ?[:=]|^\s*[-+](?: +[^\s-+]|[^\s\-+])|^\s*Expected\b/i;
export const COMPARISON =
  /\bexpect(?:ed|s|ing)?\b.{0,160}\b(?:got|but|received|actual|found|saw|to \w+)\b|\bwant(?:ed)?\b:? \S|^\s*expect\(/i;
export const MISMATCH =
  /\b(?:expected|wanted)\b.{1,160}\b(?:got|received|actual|found|saw|was)\b|\bgot\b.{1,160}\b(?:expected|want(?:ed)?)\b/i;
export const NOTE = /(?:^\s*(?:= )?|: )(?:note|help|hint|Anmerkung):|: {3}required from /;

export const PLACE = /\.[A-Za-z]\w{0,9}(?::\d|\(\d+[,)]|:\[\d|:line \d|"?,? (?:on )?line \d)|file:\d/;
export const BARE_PLACE = /^\S{1,240}:\d+(?::\d+)?:?$/;
export const LEADING_PLACE =
  /^\s*(?![\dT[/-]{1,16}:\d\d:\d\d)(?:[A-Z]:)?[^\s:(]{1,240}(?::\d+(?::\d+)?:?|\(\d+,\d+\):)\s|^\s*\d+:\d+\s/;
export const FRAME =
  /^\s*(?:(?:at|by(?= 0x)) \S.{0,380}(?:\d[).]?|\)|\d\]|>)(?: \{| ~?\[.{0,80}\])?\s*$|File "|#\d+ +(?:0x|\/|\{)|from \S+:\d|\d+: +(?:0x|<|\w+(?:::|$))|\.\.\. \d+ (?:more|common)|(?:-->|[#›❯╵]|┌─|╭─) ?(?:\S+ )?\S+:\d\S*\s*$|\S+:\d+(?::\d+)?(?::? in \S.{0,80}|:in \S+| \+0x\w+|:? ?|: \w+(?:Error|Exception|Failure|Warning))$|(?:async )?[\w.<>]+ \(\S+:\d+:\d+\)$)/;
export const LIBRARY_CODE =
  /node_modules|(?:site|dist)-packages|[( ]node:[a-z]|<frozen |\/usr\/(?:lib|include|local\/(?:go|lib))|\/lib\/(?:python|ruby)|\/rustc\/|\/\.cargo\/|\/go\/(?:src|pkg)\/|\/gems\/|\/vendor\/|libsanitizer|\/src\/(?:testing|runtime)\/\w+\.go|\(in \/(?:usr|lib)|libc[-_.]|\b_start\b|<anonymous>\)|\(native|Native Method|\.\.\. \d+ |\bat (?:async )?(?:java|javax|jdk|sun|kotlin|kotlinx|scala|akka|reactor|okhttp3|io\.(?:netty|grpc)|com\.(?:sun|google|fasterxml|zaxxer|mysql)|junit|System|Microsoft|Xunit|NUnit|org\.(?:junit|apache|springframework|gradle|hibernate|mockito|testng|assertj|opentest4j|eclipse|postgresql|h2))\.|^\s*\d+: +<?(?:core|std|alloc|__rustc|rust_begin|fn\()/;
/** Quoted source code behind a gutter, or the marks under it. */
export const SOURCE = /^\s*(?:[>❯] ?)?\d*\s*[|│┃](?: |$)(?!.*\|\s*$)|^\s*[~^][~^ ]*$|^> {3}/;
export const POINTED_SOURCE = /^\s*[>❯]|\| >>> |[-^]{2} \w|\^ \w/;
/** Marks that point at the line above. */
export const UNDERLINE = /^[\s|│]*(?:[~^]|[-+]{2})/;
/** A record of a running program's log: it stands for itself, whatever came before. */
export const LOG_ENTRY =
  /^\W{0,2}(?:\d{4}[-/]\d\d[-/]\d\d|\d\d:\d\d:\d\d|[A-Z][a-z]{2} +\d+,? \d|(?:INFO|DEBUG|TRACE)\b|(?:time|ts|level)"?[=:])/;
/** A record's time and level, and then the spaces before its text. */
export const LEVEL_AND_SPACES = /^[\d:.,TZ /[\]-]{0,34}((?:ERROR|FATAL|WARN(?:ING)?|INFO|DEBUG)\]?:? +)/;
export const QUIET_LEVEL = /^.{0,48}?(?:\b(?:INFO|DEBUG|TRACE)\b|\blevel"?[=:] ?"?(?:info|debug))/;

/** What a wrapper puts before each line of the program that it runs: a service's name, a step's number, its own label. */
export const STREAM_PREFIX =
  /^(?: {0,12}[a-z][\w.-]{0,40} {1,24}\| |#\d{1,4} (?:\d+\.\d+ )?(?! *0x|\/|\{)|[@\w/-]{1,60}:[a-z][\w:-]{1,30}: |\[(?:\d{1,3}|INFO)\](?: |$)|remote: | {0,12}\[(?!err|fail|fatal|warn|crit|panic)[a-z]{2,12}\] | ?[│┃┌└├╭╰]─?(?: |$)|==\d{1,8}== |--\d{1,8}-- |#(?= {2}))?((?:[a-z]{2,8} (?:error|ERR!)(?: |$)){0,2})/;
