// Kilo is made from OpenCode. It has the same events, and takes the same plugin.
import type { Host } from '../common/contract.ts';
import { ignored } from '../common/payload.ts';
import { host as opencode } from '../opencode/events.ts';

export const host: Host = {
  ...opencode,
  decode(payload) {
    const event = opencode.decode(payload);
    // The shell of an agent such as `explore` runs only the programs on a list, and ours is not among them.
    const isLimited = event.kind === 'result' && event.result.mayLackRestoreTool;
    return isLimited ? ignored('its agent may have no way to restore') : event;
  },
};
