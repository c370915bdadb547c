// Listings and their units: hits, paths, tables, records, markup and documents.
import { assertAccountedFor, EXPANSIONS, expanded, partsOf, pick, seedOf, shortenChecked } from '../input.ts';

export const LISTINGS = [
  '«src/¶.ts-§-// above\nsrc/¶.ts:1§:const ¶ = 1\n--\n»',
  '«src/¶.ts\n§:const ¶ = 1\n1§-below\n\n»',
  '«./node_modules/¶/index.js\n./src/¶/a§.ts\n»',
  '«./¶:\ntotal §\n-rw-r--r-- 1 a a 1§ Jan  2 03:04 ¶.txt\n\n»',
  'app@1.0.0\n«├─┬ ¶@1.§.0\n│ └── b@2.0.0 deduped\n»└── c@1 invalid: "^2"\n',
  'NAME      READY   STATUS    AGE\n«¶-§   1/1     Running   §d\n»api       0/1     Evicted   900d\n',
  'id,name,note\n«§,¶,"a, b"\n»7,"two\nlines",failed\n',
  '| a | b |\n|---|---|\n«| § | ¶ |\n»',
  '«commit 0123abc§\nAuthor: ¶ <a@b.test>\nDate:   Mon Jan 5\n\n    Fix ¶\n\n»',
  'items:\n«- name: ¶\n  status:\n    phase: Running\n»- name: z\n  status:\n    phase: Failed\n---\nkind: A\n',
  '«Name:   ¶\nStatus: Running\nEvents:\n  Type  Reason\n  Normal  Pulled §\n\n»',
  '<?xml version="1.0"?>\n<all>\n«  <case name="¶" n="§">\n    <v>a</v>\n  </case>\n»<case><error>no</error></case></all>\n',
  '<?xml version="1.0"?><all>«<item><key>¶ 😀</key><size>§</size></item>»</all>',
  '<!DOCTYPE html><html><head><script>«a§();»</script></head><body>«<h2>¶</h2><p>On ¶ &amp; §.</p>»</body></html>',
  '# Title\n\n«## ¶\n\nSome prose on ¶.\n\n```sh\n# no heading §\n```\n\n»',
  'Usage: a [options]\n\nOptions:\n«  --¶ N   Sets ¶,\n          § by default\n»',
];
const COMMANDS = [
  undefined,
  undefined,
  'rg -n a',
  'find .',
  'git log',
  'kubectl get pods',
  'curl a.test',
  'ls -R; grep a b',
];

export const seeds = () => LISTINGS.map(seedOf);
export const words = [
  ...EXPANSIONS,
  ...new Set(LISTINGS.join('').match(/[^«»\n]{1,12}\n?/gu)),
  '\r\n',
  '\t',
  '[prefix a]',
];

export async function fuzz(data) {
  const { dials, text } = partsOf(data);
  const input = expanded(text);
  const hints = { command: pick(dials[2] >> 4, COMMANDS), family: pick(dials[2] >> 7, [undefined, 'listing']) };
  assertAccountedFor(await shortenChecked(input, dials, hints), input);
}
