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
  /** Removes a file or a whole folder, if it is there. */
  remove(path: string): Promise<void>;
}
