export const PRODUCT = 'tool-result-compressor';
export const VERSION = '0.1.0';
