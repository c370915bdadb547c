import { orNothing } from './errors.ts';

export const parsedOrNothing = (json: string): unknown => orNothing(() => JSON.parse(json));
