// `trc hook` without the rest of the command line. It is what `install` writes, as it starts once per tool call.
import { messageOf } from '../base/errors.ts';
import { POLICIES } from '../hosts/common/policy.ts';
import { answerHook } from '../hosts/hook/answer.ts';
import { print, warn } from './io.ts';

// Only `install` writes these flags, so there is no mistake of a user's to report.
const [name = '', ...words] = process.argv.slice(2);
const flags = {
  policy: POLICIES.find((policy) => words.includes(policy)),
  noFailureTrap: words.includes('--no-failure-trap'),
  scope: words.includes('project') ? ('project' as const) : undefined,
};

const work: Promise<unknown> = words.includes('--history')
  ? import('#hook-history').then(({ serveHistory }) => serveHistory(name))
  : answerHook(name, flags).then((reply) => reply !== '' && print(reply));

work
  .catch((error) => warn(messageOf(error)))
  // The reply has drained. An orderly end would take longer, and a handle left open would hold the host up.
  .finally(() => process.exit(0));
