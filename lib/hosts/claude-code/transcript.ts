// Claude Code's transcript has one record a line. Those of the conversation hold a message of Anthropic's API.
import { anthropic } from '../../history/formats/anthropic.ts';
import { textsIn } from '../../history/formats/format.ts';
import type { TranscriptFormat } from '../common/contract.ts';

export const transcript: TranscriptFormat = {
  visit(record, visitor) {
    if (record?.message && !record.isSidechain) anthropic.mapMessage(record.message, visitor);
  },
  summaryIn: (records) => textsIn(records.findLast((record) => record?.isCompactSummary)?.message.content),
};
