export const SEARCH_TIMEOUT_MS = 120_000;

/** Told to the model when a search was not complete. */
export const CAVEATS = {
  timedOut: `[The search was stopped after ${SEARCH_TIMEOUT_MS / 1000} seconds. Search a smaller folder.]`,
  killed: "[The search was killed before it ended.]",
  unreadable: "[Some files could not be read.]",
};

export interface Search {
  folder: string;
  /** A file in `folder`; all of it if absent. */
  file?: string;
  /** As ripgrep's `--glob` takes them. */
  globs: readonly string[];
  /** ripgrep's other flags. They must sort by path, and put a NUL after each file's name. */
  flags: readonly string[];
  /** False for a file whose matches `onLine` would drop, so that it need not be read. */
  mayRead?(path: string): boolean;
  /** Takes each line of ripgrep's output, and says whether more are wanted. */
  onLine(line: string): boolean;
}

export interface Listing {
  folder: string;
  /** 1 for the folder's own files. */
  maxDepth?: number;
  includeIgnored: boolean;
  /** Takes each file's path from `folder`, newest first, and says whether more are wanted. */
  onFile(path: string): boolean;
}

/**
 * Searches on behalf of one tool call. Hidden files are included; `.git`, symlinks and names with a newline are not.
 * Both methods resolve with a caveat if they could not finish.
 */
export interface Searcher {
  search(search: Search): Promise<string | undefined>;
  list(listing: Listing): Promise<string | undefined>;
}
