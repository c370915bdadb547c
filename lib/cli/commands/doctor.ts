import { CompressorError } from '../../base/errors.ts';
import type { Command } from '../command.ts';

export const command: Command = {
  usage: '',
  options: {},
  examples: [],
  run: () => Promise.reject(new CompressorError('BAD_OPTION', 'doctor is not available yet')),
};
