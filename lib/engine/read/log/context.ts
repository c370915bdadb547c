// A line is first judged by its own text. Some lines are something else for where they stand.
import { GRADE, hasFailureLabel } from '../../signals/grade.ts';
import type { Kind } from '../../signals/traits.ts';
import { SECTION_TITLE } from '../../signals/vocabulary.ts';
import type { Draft } from '../../tree.ts';
import type { LogLine } from './line.ts';

type OpenLine = Draft<LogLine>;

/** So far under a heading its message and its trace are looked for. */
const SECTION_LINES = 60;

export function judgeInContext(lines: readonly OpenLine[]): void {
  for (const line of lines) {
    const { kind } = line.template;
    const parent: OpenLine | undefined = line.parent;
    // A suite's name, such as "error handling", may hold any word.
    const isSuite =
      (kind === 'pass' || kind === 'title') && parent?.template.kind === 'message' && !parent.body.includes(':');
    if (isSuite) judgeAs(parent, 'plain', 0);
    else if (kind === 'caption' || kind === 'banner') judgeSection(line);
  }
}

function judgeAs(line: OpenLine, kind: Kind, grade: number): void {
  line.template = { ...line.template, kind, grade };
}

/** A heading with a trace under it, or one that itself says so, heads a failure in whatever words. */
function judgeSection(heading: LogLine): void {
  const isBanner = heading.template.kind === 'banner';
  const lines: OpenLine[] = [];
  for (let line = heading.below; line && lines.length < SECTION_LINES; line = line.below) {
    if (line.template.kind === 'blank') continue;
    if (isBanner ? line.banner !== heading : line.template.indent <= heading.template.indent) break;
    lines.push(line);
  }
  // Up to a marked explanation, what is indented under a banner is the test's own source.
  const explained = lines.findIndex(({ template }) => template.kind === 'detail');
  for (const line of lines.slice(0, Math.max(explained, 0))) {
    if (line.template.grade > 0 && line.template.indent >= 4) judgeAs(line, 'source', 0);
  }

  if (SECTION_TITLE.test(heading.body) || lines.some(({ template }) => template.grade === GRADE.label)) return;
  const isFailed = isBanner ? isAlarm(heading) : lines.some(({ template }) => template.kind === 'frame');
  const message =
    isFailed &&
    lines.find(
      ({ template, body }) => template.kind !== 'frame' && template.kind !== 'source' && !body.trimEnd().endsWith(':'),
    );
  if (message && ['plain', 'message', 'value'].includes(message.template.kind))
    judgeAs(message, 'message', GRADE.label);
}

/** A banner such as `══╡ EXCEPTION CAUGHT ╞══`. */
export const isAlarm = ({ template, body }: LogLine): boolean =>
  template.kind === 'banner' && hasFailureLabel(body) && !SECTION_TITLE.test(body);
