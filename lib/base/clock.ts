/** Milliseconds since any fixed moment. The pure core is handed one, and uses it only to give up in time. */
export type Clock = () => number;
