import type { Remark } from '../../hosts/common/setup.ts';
import type { Activity } from '../../hosts/hook/activity.ts';
import { diagnose, type HostDiagnosis } from '../../hosts/install/doctor.ts';
import { toggle } from '../../options/option.ts';
import type { Command } from '../command.ts';
import { print } from '../io.ts';

const options = { json: toggle('Print the findings as JSON, in a shape that may change') };

const remarkLine = ({ level, text }: Remark): string => `  ${level.padEnd(8)} ${text}`;
const activityLine = (label: string, activity: Activity | null): string =>
  `  last ${label}: ${activity ? `${activity.time}, ${activity.text}` : 'none'}`;

function hostLines({ host, found, installs, lastCall, lastError }: HostDiagnosis): string[] {
  const lines = installs.flatMap(({ scope, remarks }) => [`${host} (${scope} scope)`, ...remarks.map(remarkLine)]);
  if (installs.length === 0) lines.push(`${host}: not installed${found ? `; "trc install ${host}" sets it up` : ''}`);
  // A hook that was set up by hand leaves activity too.
  if (installs.length > 0 || lastCall || lastError)
    lines.push(activityLine('call', lastCall), activityLine('error', lastError));
  return lines;
}

export const command: Command<typeof options> = {
  usage: '[--json]',
  options,
  examples: ['trc doctor'],
  async run({ flags }) {
    const diagnosis = await diagnose();
    const lines = ['settings', ...diagnosis.settings.map(remarkLine), ...diagnosis.hosts.flatMap(hostLines)];
    if (diagnosis.next.length > 0) lines.push('', ...diagnosis.next);
    await print(`${flags.json ? JSON.stringify(diagnosis) : lines.join('\n')}\n`);
    return diagnosis.healthy ? 0 : 1;
  },
};
