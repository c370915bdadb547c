// What many lines start with, a path or a stream's label, is printed once in a `[prefix …]` marker.
import { anyOf } from '../signals/patterns.ts';
import { prefixMarker } from './markers.ts';

const LEAST_CHARS = 6;
/** A marker must save this much more than it costs, since each one makes the text a little harder to read. */
const LEAST_GAIN = 16;

const FIRST_WORD = /^\s{0,8}[^\s\d[]\S{0,300}/;
const FILE_END = anyOf([
  /(?<=\.[A-Za-z]\w{0,9})(?::|-\d+-|\(\d)/, // cart.ts:12
  /(?<=[A-Za-z]):\d+:/, // Makefile:5:
]);
const STREAM_LABEL = anyOf([
  /^[a-z][\w.-]{0,60} {1,24}\| /, // web-1  | up
  /^[@\w/.-]{1,60}[: ][a-z][\w:-]{1,30}: /, // shop:test: up
  /^\[[a-z][\w/.:-]{2,100}\] /, // [pod/api-0/app] up
  /^npm [a-z]{3,7} /, // npm notice 1kB a.js
]);

/** The starts of a line that may go into a marker: its stream's label, or each folder of its path and the whole path. */
export function prefixesOf(text: string): string[] {
  const label = STREAM_LABEL.exec(text)?.[0];
  if (label) return [label];
  const word = FIRST_WORD.exec(text)?.[0] ?? '';
  const fileEnd = word.search(FILE_END);
  const path = fileEnd < 0 ? word : word.slice(0, fileEnd);
  const folders = [...path.matchAll(/[/\\](?![/\\])/g)].map(({ index }) => path.slice(0, index + 1));
  return [...folders, ...(fileEnd < 0 ? [] : [path])].filter((prefix) => prefix.trim().length >= LEAST_CHARS);
}

/** The characters that it takes to go from one prefix to the next. */
export function switchCost(from: string, to: string): number {
  return from === to ? 0 : prefixMarker(to).length + 1;
}

/** The characters that these prefixes, one a line, save after their markers. */
export function savingOf(prefixes: readonly string[]): number {
  let [saving, previous] = [0, ''];
  for (const prefix of [...prefixes, '']) {
    saving += prefix.length - switchCost(previous, prefix);
    previous = prefix;
  }
  return saving;
}

/** The best way to print the lines so far, among those that end with this prefix. */
interface Path {
  readonly prefix: string;
  readonly gain: number;
  readonly before: Path | undefined;
}

/** For each line one of its options or the empty prefix, so that the most is saved: a shortest path, line by line. */
export function bestPrefixes(options: readonly (readonly string[])[]): string[] {
  let paths: Path[] = [{ prefix: '', gain: 0, before: undefined }];
  for (const prefixes of [...options, []]) {
    const earlier = paths;
    const best = earlier.reduce((a, b) => (b.gain > a.gain ? b : a));
    paths = ['', ...prefixes].map((prefix) => {
      const staying = earlier.find((path) => path.prefix === prefix);
      const switched = best.gain - switchCost(best.prefix, prefix) - (prefix === '' ? 0 : LEAST_GAIN);
      return staying && staying.gain >= switched
        ? { prefix, gain: staying.gain + prefix.length, before: staying }
        : { prefix, gain: switched + prefix.length, before: best };
    });
  }
  const chosen: string[] = [];
  for (let path = paths[0]?.before; path?.before; path = path.before) chosen.push(path.prefix);
  return chosen.reverse();
}
