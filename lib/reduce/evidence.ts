import { startOf } from '../base/text.ts';
import { compressOptions } from '../options/compress.ts';
import { settle } from '../options/option.ts';
import { LimitReached, type ReduceOptions, type Reducer, type Reduction, SAMPLE_CHARS } from './contract.ts';
import { jsonReducerFor } from './json/index.ts';
import { createLineReducer } from './lines.ts';

type StatedOptions = Partial<ReduceOptions> & { readonly largestBudget: number };

/** The options of `compress` at their defaults, but for those that are stated. */
function withDefaults(stated: StatedOptions): ReduceOptions {
  return { ...settle(compressOptions, {}), keep: [], drop: [], checkTime: () => {}, ...stated };
}

/** What `compress` would find in a whole text, if no text were protected. */
export function reduceText(whole: string, stated: StatedOptions): Reduction {
  const text = whole.replace(/^\ufeff/, '');
  const options = withDefaults(stated);
  const asLines = (): Reducer => createLineReducer(text, options);
  const readBy = (reducer: Reducer): Reduction => {
    reducer.push(text);
    return reducer.finish();
  };
  try {
    return readBy(jsonReducerFor(text, options, asLines) ?? asLines());
  } catch (error) {
    // JSON that is nested too deeply still has lines.
    if (error instanceof LimitReached) return readBy(asLines());
    throw error;
  }
}

/** The same for a text that is too long to hold. `read` gives it in pieces, and may be called twice. */
export async function reduceStream(read: () => AsyncIterable<string>, stated: StatedOptions): Promise<Reduction> {
  let sample = '';
  for await (const text of read()) {
    sample += text;
    if (sample.length > SAMPLE_CHARS) break;
  }
  if (sample.length <= SAMPLE_CHARS) return reduceText(sample, stated);
  sample = startOf(sample, SAMPLE_CHARS);

  const options = withDefaults(stated);
  const asLines = (): Reducer => createLineReducer(sample, options);
  const readBy = async (reducer: Reducer): Promise<Reduction> => {
    for await (const text of read()) reducer.push(text);
    return reducer.finish();
  };
  return readBy(jsonReducerFor(sample, options, asLines) ?? asLines()).catch((error) => {
    if (error instanceof LimitReached) return readBy(asLines());
    throw error;
  });
}
