export const PRODUCT = 'tool-result-compressor';
export const VERSION = '0.2.0';
