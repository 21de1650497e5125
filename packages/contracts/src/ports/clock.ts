/** Time and chance, so that a simulation can own both. */
export interface Clock {
  /** Milliseconds since 1970. */
  now(): number;
  /** Calls back after `ms`, unless the returned function is called first. With 0, when the present tick's work is done. */
  after(ms: number, callback: () => void): () => void;
  /** In [0, 1). */
  random(): number;
}
