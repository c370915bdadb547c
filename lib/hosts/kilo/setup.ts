import { openCodeSetup } from '../opencode/setup.ts';

export const kilo = openCodeSetup('kilo', 'Kilo');
