import { type Configuration, loadConfiguration } from '../config/settings.ts';
import { warn } from './io.ts';

/** Loads the settings for a command, and says on stderr if the project's file is ignored. */
export function configure(flags?: Parameters<typeof loadConfiguration>[0]): Configuration {
  const configuration = loadConfiguration(flags);
  if (configuration.project?.problem) warn(configuration.project.problem);
  return configuration;
}
