// The process that a plugin keeps for a history budget. It answers each line on stdin with one line.
import { enableCompileCache } from '../config/v8.ts';
import { noteError } from '../hosts/hook/activity.ts';
import { linesIn, print } from './io.ts';

/** Ends when the host closes the pipe. With no budget it ends at once, which tells the plugin not to ask again. */
export async function serveHistory(name: string): Promise<void> {
  try {
    enableCompileCache();
    const configuration = (await import('#settings')).loadConfiguration();
    const { historyBudgetChars, historyBudgetTokens } = configuration.settings;
    if (configuration.disabled || (historyBudgetChars ?? historyBudgetTokens) === undefined) return;

    const budget = await (await import('#hook-budget')).openBudget(name, configuration);
    for await (const line of linesIn(process.stdin)) {
      if (line.length > 0 && !(await print(`${await budget.answer(Buffer.from(line).toString())}\n`))) break;
    }
    await budget.close();
  } catch (error) {
    noteError(name, error);
  }
}
