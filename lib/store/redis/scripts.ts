import { FORMAT_NAME, FORMAT_VERSION, MAX_SIGNATURE_BYTES } from '../format.ts';
import { MAX_TOOLS_A_DAY, MEASURES, OTHER_TOOLS } from '../usage.ts';

// Each change is one script, so that a client that dies or a thousand that race leave the totals right.

export const ENTRY = 'trc:entry:';
export const DRAFT = 'trc:draft:';
export const TALLIES = { usage: 'trc:usage:', whole: 'trc:whole:' } as const;
export const RUNS = 'trc:runs:';
/** Ids by last use. */
export const ORDER = 'trc:order';
/** The size of each original by id, and their `total`. */
export const SIZES = 'trc:sizes';
export const NOTES = 'trc:notes';
/** The keys of notes by when they were written. */
export const NOTE_ORDER = 'trc:note-order';

/** Keeps one script short when a lowered limit leaves much to remove. Later writes go on with it. */
const MAX_REMOVALS = 5000;

/** For scripts whose first keys are `ORDER` and `SIZES`. */
const INDEX = `
local order, sizes = KEYS[1], KEYS[2]
local function total() return tonumber(redis.call('HGET', sizes, 'total') or 0) end
local function unlist(id)
  local size = redis.call('HGET', sizes, id)
  if size and size ~= '0' then redis.call('HINCRBY', sizes, 'total', '-' .. size) end
  redis.call('HDEL', sizes, id)
  redis.call('ZREM', order, id)
end
local function isNewer(key)
  local name, version = string.match(redis.call('GETRANGE', key, 0, ${MAX_SIGNATURE_BYTES - 1}), '^(%S+) (%d+)\\n')
  return name == '${FORMAT_NAME}' and tonumber(version) > ${FORMAT_VERSION}
end
local function keepIndexFor(lifetime)
  for _, key in ipairs({order, sizes}) do
    if redis.call('PTTL', key) < tonumber(lifetime) then redis.call('PEXPIRE', key, lifetime) end
  end
end
local function makeRoom(newId, maxEntries, maxBytes)
  for _ = 1, ${MAX_REMOVALS} do
    local oldest = redis.call('ZRANGE', order, 0, 1)
    local id = oldest[1] == newId and oldest[2] or oldest[1]
    if not id or id == newId then return end
    local key = '${ENTRY}' .. id
    local isOver = redis.call('ZCARD', order) > maxEntries or total() > maxBytes
    if not isOver and redis.call('EXISTS', key) == 1 then return end
    if not isNewer(key) then redis.call('UNLINK', key) end
    unlist(id)
  end
end
`;

/** Keys: draft. Arguments: bytes, lifetime. */
export const APPEND = `
redis.call('APPEND', KEYS[1], ARGV[1])
redis.call('PEXPIRE', KEYS[1], ARGV[2])`;

/** Keys: order, sizes, entry, draft. Answers 0 if a part of the draft was lost. */
export const PUBLISH = `${INDEX}
local entry, draft = KEYS[3], KEYS[4]
local id, header, rest, length, size, now, lifetime, maxEntries, maxBytes = unpack(ARGV)
if redis.call('APPEND', draft, rest) ~= tonumber(length) then
  redis.call('UNLINK', draft)
  return 0
end
redis.call('SETRANGE', draft, 0, header)
redis.call('RENAME', draft, entry)
redis.call('PEXPIRE', entry, lifetime)
if redis.call('EXISTS', order, sizes) == 1 then redis.call('UNLINK', order, sizes) end
unlist(id)
redis.call('ZADD', order, now, id)
redis.call('HSET', sizes, id, size)
redis.call('HINCRBY', sizes, 'total', size)
keepIndexFor(lifetime)
makeRoom(id, tonumber(maxEntries), tonumber(maxBytes))
return 1`;

/** Keys: order, entry. Arguments: id, first byte, last byte. Answers the bytes, the length and the last use. */
export const READ = `
if redis.call('EXISTS', KEYS[2]) == 0 then return false end
local bytes = redis.call('GETRANGE', KEYS[2], ARGV[2], ARGV[3])
return {bytes, redis.call('STRLEN', KEYS[2]), redis.call('ZSCORE', KEYS[1], ARGV[1])}`;

/** Keys: order, sizes, entry. Arguments: id, now, lifetime. */
export const RENEW = `${INDEX}
if redis.call('PEXPIRE', KEYS[3], ARGV[3]) == 0 then return end
redis.call('ZADD', order, 'XX', ARGV[2], ARGV[1])
keepIndexFor(ARGV[3])`;

/** Keys: order, sizes. Answers entries and bytes, after unlisting what the server has expired. */
export const TOTALS = `${INDEX}
makeRoom('', math.huge, math.huge)
return {redis.call('ZCARD', order), total()}`;

/** Keys: order, sizes, entry. Arguments: id. Answers 0 for an entry of a newer format, which stays. */
export const REMOVE = `${INDEX}
if isNewer(KEYS[3]) then return 0 end
redis.call('UNLINK', KEYS[3])
unlist(ARGV[1])
return 1`;

/** Keys: notes, their order. Each new note drops up to two that are too old or too many. */
export const SET_NOTE = `
local notes, order = KEYS[1], KEYS[2]
local key, value, now, lifetime, maxNotes = unpack(ARGV)
if redis.call('EXISTS', order) == 0 then redis.call('UNLINK', notes) end
redis.call('HSET', notes, key, value)
redis.call('ZADD', order, now, key)
for _ = 1, 2 do
  local oldest = redis.call('ZRANGE', order, 0, 0, 'WITHSCORES')
  if redis.call('ZCARD', order) <= tonumber(maxNotes) and now - oldest[2] <= tonumber(lifetime) then break end
  redis.call('HDEL', notes, oldest[1])
  redis.call('ZREM', order, oldest[1])
end
redis.call('PEXPIRE', notes, lifetime)
redis.call('PEXPIRE', order, lifetime)`;

/** Keys: an agent's runs. Arguments: the run, how many to keep, lifetime. */
export const ADD_RUN = `
redis.call('LPUSH', KEYS[1], ARGV[1])
redis.call('LTRIM', KEYS[1], 0, ARGV[2] - 1)
redis.call('PEXPIRE', KEYS[1], ARGV[3])`;

/** Keys: order, sizes, draft. A write with several keys, which a replica, a full server and a cluster all refuse. */
export const CHECK = `
redis.call('APPEND', KEYS[3], 'check')
redis.call('UNLINK', KEYS[3])`;

/** Keys: the day's hash, with a field "label index" for each measure. Arguments: lifetime, label, the measures. */
export const ADD_USAGE = `
local day, label = KEYS[1], ARGV[2]
local isFull = redis.call('HLEN', day) >= ${MAX_TOOLS_A_DAY * MEASURES.length}
if isFull and redis.call('HEXISTS', day, label .. ' 0') == 0 then label = '${OTHER_TOOLS}' end
for at = 3, #ARGV do redis.call('HINCRBY', day, label .. ' ' .. (at - 3), ARGV[at]) end
redis.call('PEXPIRE', day, ARGV[1])`;
