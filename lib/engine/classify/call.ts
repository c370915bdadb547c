// Whether a call may have done something, as far as its command or the name of its tool tells.
import { memoized } from '../../base/memo.ts';
import type { Options } from '../contract.ts';
import { snakeCaseOf } from '../signals/keys.ts';
import { purposeOf } from './command/purpose.ts';

/**
 * - A `view` shows what is on this machine, and whatever it says is data.
 * - A `fetch` asks a service for something, and may be refused.
 * - A `job` tests, builds or installs.
 * - An `action` is any other call, and `unknown` one of which we were told nothing.
 */
export type Call = 'view' | 'fetch' | 'job' | 'action' | 'unknown';

/** A request with a body or a method, code of the caller's own, and a statement that writes. */
const SENDS =
  /\s(?:-[a-zA-Z]*[dFT]|--(?:data[\w-]*|json|form|upload-file|post-\w+|(?:raw-)?field|input))\b|\b(?:POST|PUT|PATCH|DELETE)\b|\bhttps? .*\w:?=/;
const SHIPS = /(?<![\w/-])(?:publish|deploy|release|push|migrate|upload)(?![\w/.-])/;
/** A subcommand that changes something, where a later word such as `status` reads like one that shows. */
const CHANGES =
  /^(?!.*--(?:help|dry))(?:\S+ ){1,4}(?:upgrade|create|apply|deploy|delete|update|submit|send|put|restart)(?:-[a-z-]+)? /;
const CLIENT = /(?:^|[\s;&|(])(?:curl|wget|https?|xh|(?:gh|glab) api)\s/;
const OWN_CODE = /(?:^|[\s;&|(/])(?:python[\d.]*|node|ruby|perl|php|psql|mysql|sqlite3|duckdb|mongosh|redis-cli)\s/;
const ONLY_SELECTS =
  /["'\s](?:select|show|explain|describe)\s(?![\s\S]*\b(?:insert|update|delete|create|drop|alter)\b)/i;
const WRITES_SQL = /\b(?:insert|update|delete|create|drop|alter|begin)\b|\s-f\s|<\s*\S/i;
const READING_VERB =
  /(?:^|_)(?:list|get|search|read|fetch|find|describe|show|view|lookup|retrieve|grep|glob|ls|websearch|webfetch)(?:_|$)/;
const WRITING_VERB = /(?:^|_)(?:create|add|update|delete|send|set|put|post|mark|run|start|remove|write|upload)(?:_|$)/;

export const callOf = memoized(({ command, tool }: Pick<Options, 'command' | 'tool'>): Call => {
  if (command === undefined && tool === undefined) return 'unknown';
  if (command === undefined) {
    const name = snakeCaseOf(tool?.slice(-60) ?? '');
    return READING_VERB.test(name) && !WRITING_VERB.test(name) ? 'fetch' : 'action';
  }
  const judged = command.slice(0, 2000);
  // A program may write to a file that a later step shows.
  const { kind } = purposeOf(purposeOf(command).kind === 'log' ? judged.replace(/ \d?>>? ?[^\s;|]+/g, '') : command);
  if (kind === 'job') return SHIPS.test(judged) ? 'action' : 'job';
  if (kind === 'unknown') return 'action';
  if (kind !== 'show') return 'view';
  if (CHANGES.test(judged)) return 'action';
  if (CLIENT.test(judged)) return SENDS.test(judged) ? 'action' : 'fetch';
  if (OWN_CODE.test(judged)) return ONLY_SELECTS.test(judged) && !WRITES_SQL.test(judged) ? 'view' : 'action';
  return 'view';
});
