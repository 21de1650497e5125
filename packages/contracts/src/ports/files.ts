export interface FileInfo {
  kind: "file" | "folder" | "other";
  size: number;
  modifiedAt: number;
}

/** Paths are absolute. Failures carry the system's codes, such as `ENOENT`. */
export interface Files {
  /** Follows symlinks. Undefined if nothing is there. */
  stat(path: string): Promise<FileInfo | undefined>;
  /** Where a read or write of `path` would land, with `..` and symlinks resolved. It need not exist. */
  realPath(path: string): Promise<string>;
  read(path: string, range?: { start: number; length: number }): Promise<Uint8Array>;
  /** Atomic. Makes missing folders, writes through symlinks, and keeps an existing file's mode. */
  write(path: string, data: string | Uint8Array): Promise<void>;
  /** Makes the file and its folders if they are missing. */
  append(path: string, text: string): Promise<void>;
  /** The names in a folder, sorted; none if it is missing. */
  list(path: string): Promise<string[]>;
  /**
   * The names in any order, and those that are folders, not links to one. Without an answer, a search calls `list`, and
   * `stat` for every name.
   */
  entries?(path: string): Promise<{ names: string[]; folders: string[] } | undefined>;
  /** While this stays the same, so do the folder's entries, even if it is moved. Undefined if that cannot be promised. */
  version?(folder: string): Promise<string | undefined>;
  /** Removes a file or a whole folder, if it is there. */
  remove(path: string): Promise<void>;
}

/** A file's bytes. For one that is too large to hold, a text that differs whenever the file does. */
export type FileContent = Uint8Array | string;

export interface FileChange {
  path: string;
  /** Absent where there was no file. If the two are equal, its mode changed. */
  before?: FileContent;
  after?: FileContent;
}

export interface FolderWatch {
  /** What has changed since the last call. The first gives nothing. Calls must not overlap. */
  changes(): Promise<FileChange[]>;
}

/** Sees which files change in a folder, whoever changes them. It writes nothing. */
export interface Changes {
  /** With `useGit`, a repository there is trusted to say which files are ignored or as committed. */
  watch(folder: string, options: { useGit: boolean }): FolderWatch;
}
