// JSON whose numbers keep their digits. `JSON.parse` would round a long id, and turn Python's `1.0` into `1`.
import { once } from '../base/memo.ts';
import { scanValue, skipSpace, Tape } from '../engine/read/json/scan.ts';

/** Such a number is held as an object with this one key, which no text can guess and which is never printed. */
const keyOfNumber = once(() => crypto.randomUUID());
/** A number that may change, where a value may end. It also matches inside strings, and only spares most texts the scan. */
const MAY_CHANGE = /(?:\d{16}|\d[eE][+-]?\d+|\.\d*0|\.\d{7,}|-0)\s*(?:[\]}]|,\s*(?:"|[-\d[{tfn])|$)/;

export function parseExactly(json: string): unknown {
  if (!MAY_CHANGE.test(json)) return JSON.parse(json);
  const tape = new Tape();
  scanValue(json, skipSpace(json, 0), tape, () => {});
  let [text, from] = ['', 0];
  for (let id = 0; id < tape.length; id += 1) {
    const start = tape.valueStart(id);
    const written = /[\d-]/.test(json.charAt(start)) ? json.slice(start, tape.end(id)) : '';
    if (!/\d$/.test(written) || String(Number(written)) === written) continue;
    text += `${json.slice(from, start)}{"${keyOfNumber()}":["${written}"]}`;
    from = tape.end(id);
  }
  return JSON.parse(text + json.slice(from));
}

export function stringifyExactly(value: unknown): string {
  const [first = '', ...rest] = JSON.stringify(value).split(`{"${keyOfNumber()}":["`);
  return first + rest.map((part) => part.replace('"]}', '')).join('');
}
