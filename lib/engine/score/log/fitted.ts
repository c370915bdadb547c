import fitted from './model.json' with { type: 'json' };
import type { Model } from './model.ts';

export const fittedModel = (): Model => fitted;
