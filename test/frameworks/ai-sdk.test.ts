import * as sdk from 'ai';
import { MockLanguageModelV3 } from 'ai/test';
import * as adapter from '../../lib/frameworks/ai-sdk.ts';
import { aiSdkSuite } from './ai-sdk-suite.ts';

aiSdkSuite(sdk, MockLanguageModelV3, adapter);
