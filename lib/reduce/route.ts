import type { ReduceOptions, Reducer } from './contract.ts';
import { jsonReducerFor } from './json/index.ts';
import { createLineReducer } from './lines.ts';
import { type Producer, protectedReason } from './protected/index.ts';
import { isText } from './text/not-text.ts';

export type Route =
  | { readonly kind: 'protected'; readonly reason: string }
  | { readonly kind: 'text'; readonly reducer: Reducer }
  | { readonly kind: 'not-text' | 'unknown' };

export function route(sample: string, origin: Producer, options: ReduceOptions): Route {
  const reason = protectedReason(sample, origin, options.family);
  if (reason) return { kind: 'protected', reason };
  if (!isText(sample)) return { kind: 'not-text' };
  const asLines = (): Reducer => createLineReducer(sample, options);
  return { kind: 'text', reducer: jsonReducerFor(sample, options, asLines) ?? asLines() };
}
