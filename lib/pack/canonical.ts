import { canonicalize } from 'json-canonicalize';
import { compareText } from '../base/text.ts';

const ITEMS_AT_ONCE = 16;

/**
 * RFC 8785 JSON of a checked document or a report. The library remembers every object and token of a call, which for
 * 100,000 sections costs seconds of garbage collection, so long lists are handed to it a few items at a time.
 */
export function canonicalJson(value: unknown): string {
  if (typeof value !== 'object' || value === null) return canonicalize(value);
  if (Array.isArray(value)) {
    const runs: string[] = [];
    for (let at = 0; at < value.length; at += ITEMS_AT_ONCE) {
      runs.push(canonicalize(value.slice(at, at + ITEMS_AT_ONCE)).slice(1, -1));
    }
    return `[${runs.join(',')}]`;
  }
  const members = Object.entries(value).filter(([, member]) => member !== undefined);
  members.sort(([a], [b]) => compareText(a, b));
  return `{${members.map(([key, member]) => `${canonicalize(key)}:${canonicalJson(member)}`).join(',')}}`;
}
