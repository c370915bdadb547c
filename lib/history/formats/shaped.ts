// The output of a tool that a provider defines. The provider may check its shape, so only its free texts are replaced.
import type { MessageVisitor, ResultText } from '../conversation.ts';
import type { Json } from './format.ts';

/** Whatever stands under another key, such as a status, a screenshot or the definitions of tools, passes. */
const TEXT_KEYS = ['output', 'stdout', 'stderr', 'error', 'content', 'result', 'text'];

/** Each text gets the exit code and the status that stand beside or above it. */
export function mapShaped<Value>(value: Value, call: Omit<ResultText, 'text'>, visitor: MessageVisitor): Value;
export function mapShaped(value: Json, call: Omit<ResultText, 'text'>, visitor: MessageVisitor): Json {
  if (typeof value === 'string') return visitor.text({ ...call, text: value });
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map((member) => mapShaped(member, call, visitor));

  const ending = value.outcome ?? value;
  const code = ending.exitCode ?? ending.exit_code;
  const exitCode = Number.isInteger(code) ? code : call.exitCode;
  const own = { ...call, exitCode, failed: call.failed || value.status === 'failed' };
  const copy = { ...value };
  for (const key of TEXT_KEYS) if (key in value) copy[key] = mapShaped(value[key], own, visitor);
  return copy;
}
