// The words in which tools report trouble. Logs, JSON, redraws and the prefilter all take theirs from here, so a word
// is added once. Each is lower case and holds no special characters; commas separate phrases.
const list = (words: string): readonly string[] => words.split(/,\s*/);

/** Followed by a colon, or in capitals, one of these labels a failure. Elsewhere it is trouble. */
export const FAILURE_WORDS = list(`error, fatal, panic, exception, failure, failed, fail, critical, severe, aborted,
  fehler, fehlgeschlagen, erreur, errore, erro, fout, fel, feil, fejl, virhe, hata, hiba, chyba, błąd, eroare, lỗi,
  galat, échec, fallo, falha, ошибка, помилка, σφάλμα, خطأ, שגיאה`);

/** The same, in scripts that put no space before a word. */
export const UNSPACED_FAILURE_WORDS = list('错误, 錯誤, 失败, 失敗, 异常, エラー, 오류, 에러, 실패');

/** These label a failure only in capitals. */
export const LEVEL_WORDS = list('err, crit, emerg, failures, crashed, broken, conflict, problem');

/** Joined to the end of a name, one of these makes it an exception's, as in `TypeError`. */
export const EXCEPTION_SUFFIXES = list('error, exception, failure, fault, panic');

export const WARNING_WORDS = list(`warning, warn, warnung, avertissement, attention, advertencia, aviso, avviso,
  предупреждение`);

/** What happened to a program or a request. As a record's status, one of these is a failure. */
export const FAILED_STATES = list(`denied, refused, rejected, invalid, unhealthy, timed out, crash, corrupt, corrupted,
  aborting, oomkilled, evicted, backoff`);

/** A record's status that is a failure, or that may be one, though in prose the word says little. */
export const FAILED_STATUSES = list(
  'abort, emerg, unavailable, unreachable, reject, timeout, broken, down, dead, red, alarm, ko, nok',
);
export const TROUBLED_STATUSES =
  list(`degraded, impaired, cancel, rollback, revers, declin, expired, block, stuck, stale,
  missing, lost, conflict, offline, not ready, not found, flaky`);

/** Trouble told in prose. It is often a failure, and often a test's name or a harmless remark. */
export const TROUBLE_WORDS = list(`errors, fails, failing, cannot, can't, can’t, could not, couldn't, couldn’t,
  unable to, declined, illegal, missing, unresolved, unexpected, unexpectedly, expecting, differs, differ, difference,
  unsupported, unauthorized, unhandled, unmet, uncaught, forbidden, conflict, conflicts, mismatch, mismatched, killed,
  crashed, broken, violates, violation, violated, exceeded, deadlock, overflow, out of memory, wrong, vulnerability,
  vulnerabilities, not found, not allowed, not permitted, not defined, not supported, not installed, not recognized,
  not recognised, not match, not exist, no such, no space, restarting, nicht gefunden, introuvable, impossible,
  no se puede, no se pudo, не удалось`);

/** These say that a program died, wherever they stand. */
export const CRASH_PHRASES = list('segmentation fault, core dumped, undefined reference, undefined symbol');

/** The words that the other patterns of trouble in `vocabulary.ts` are built around. A test finds one that is missing. */
export const ALARM_KEYWORDS = list(`expect, wanted, want, got, exit, exited, exiting, returned, assertion, undefined,
  unknown, found, available, deprecated`);

/** The same for the patterns of passed tests, totals and notes. */
export const OUTCOME_KEYWORDS = list('ok, skip, ignored, todo, pass, build, of, note, help, hint, anmerkung');

/** What a run's totals count. */
export const COUNTED_WORDS = list(`passed, passing, failed, failing, failure, failures, error, errors, warning,
  warnings, problem, problems, issue, issues, offense, offenses, test, tests, spec, specs, example, examples, assertion,
  assertions, scenario, scenarios, check, checks, skipped, vulnerability, vulnerabilities`);

/** Inside a name or a path, which otherwise says nothing, one of these keeps a line apart from its like. */
export const OUTCOME_WORDS = [...FAILURE_WORDS, ...LEVEL_WORDS, ...FAILED_STATES, 'warn', 'warning'].filter((word) =>
  /^[a-z]+$/.test(word),
);
