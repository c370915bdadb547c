// Claude Code's transcript has one record a line. Those of the conversation hold a message of Anthropic's API.
// The host writes its summary only after our hook has run, so there is none to read.
import { anthropic } from '../../history/formats/anthropic.ts';
import type { Json } from '../../history/formats/format.ts';
import type { TranscriptFormat } from '../common/contract.ts';
import { splitRemark } from '../common/payload.ts';
import { isPlainSuccess } from './events.ts';

const EXIT_LINE = /^Exit code (-?\d{1,10})(?:\n|$)/;
const REMINDER = /(?<!\n)\n*<system-reminder>(?:(?!<system-reminder>).)*<\/system-reminder>\s*$/s;
/** The host's notices in a turn of the user, such as `<task-notification>`. */
const NOTICE = /^<[a-z]+(?:-[a-z]+)+>/;

export const transcript: TranscriptFormat = {
  // Of more than 10,000 characters, with the guidance, the model would get only a preview.
  mostIndexChars: 9000,
  tidy(records) {
    // Records of other types hold copies of messages, and a message that outlives a compaction may be written again.
    const turns = records.filter((record) => record?.type === 'user' || record?.type === 'assistant');
    const isSubagents = Boolean(turns[0]?.isSidechain);
    const seen = new Set<unknown>();
    return turns.filter(({ uuid, isSidechain }) => {
      const isRepeat = uuid !== undefined && seen.has(uuid);
      seen.add(uuid);
      return !isRepeat && Boolean(isSidechain) === isSubagents;
    });
  },
  visit({ message, isMeta, isCompactSummary, toolUseResult }: Json, visitor) {
    const hasPassed = typeof toolUseResult?.stdout === 'string' && isPlainSuccess(toolUseResult);
    anthropic.mapMessage(message, {
      ...visitor,
      said(by, text) {
        const isHosts = by === 'user' && (isMeta || isCompactSummary || NOTICE.test(String(text)));
        visitor.said(isHosts ? 'system' : by, text);
      },
      text(result) {
        const [text] = splitRemark(result.text, REMINDER);
        const [line = '', stated] = (result.failed && EXIT_LINE.exec(text)) || [];
        const exitCode = stated ? Number(stated) : hasPassed ? 0 : undefined;
        return visitor.text({ ...result, text: text.slice(line.length), exitCode });
      },
    });
  },
};
