/** Where chunks of bulk data are kept. Each call waits for as long as the storage is away. */
export interface Storage {
  /** A name is never used for other bytes, so this is safe to repeat. */
  put(name: string, bytes: Buffer, signal: AbortSignal): Promise<void>;
  get(name: string, signal: AbortSignal): Promise<Buffer>;
  /**
   * Deletes all whose names start with `prefix`, which ends in a slash. With `isAllSeen`, each of them has been put or
   * got through this object, which may spare a search.
   */
  remove(prefix: string, isAllSeen: boolean, signal: AbortSignal): Promise<void>;
}
