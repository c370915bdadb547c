// The host throws away the first result when it follows our tail call, and with it what other hooks added to it.
import * as v from 'valibot';
import { orNothing } from '../../base/errors.ts';
import { HOOK_FILE, type Host } from '../common/contract.ts';

const Handler = v.object({ name: v.optional(v.string()), command: v.string() });
const Group = v.object({ matcher: v.optional(v.string()), hooks: v.array(v.unknown()) });
const Hooks = v.object({ hooks: v.object({ AfterTool: v.array(v.unknown()) }) });
const Disabled = v.object({ hooksConfig: v.object({ disabled: v.array(v.unknown()) }) });

export const otherHooks: NonNullable<Host['otherHooks']> = {
  files({ env, home, project, list }) {
    const own = `${env.GEMINI_CLI_HOME || home}/.gemini`;
    const ofExtensions = list(`${own}/extensions`).map((name) => `${own}/extensions/${name}/hooks/hooks.json`);
    return [`${own}/settings.json`, `${project}/.gemini/settings.json`, ...ofExtensions];
  },
  runOn(tool, settings) {
    const disabled = settings.flatMap((one) => (v.is(Disabled, one) ? one.hooksConfig.disabled : []));
    const isAnothers = (handler: unknown): boolean =>
      v.is(Handler, handler) &&
      !handler.command.includes(HOOK_FILE) &&
      !disabled.includes(handler.name ?? handler.command);
    return settings
      .flatMap((one) => (v.is(Hooks, one) ? one.hooks.AfterTool : []))
      .some((group) => v.is(Group, group) && matches(group.matcher, tool) && group.hooks.some(isAnothers));
  },
};

const matches = (matcher = '*', tool: string): boolean =>
  matcher.trim() === '*' || orNothing(() => new RegExp(matcher.trim()).test(tool)) === true;
