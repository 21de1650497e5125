import { createHash } from "node:crypto";
import * as fs from "node:fs";
import { unlessMissing } from "../files/real-path.js";
import { bytesOf } from "./trees.js";

/**
 * Files under one root, as git sees them: no link is followed. A name is a string with one character for each byte,
 * since it need not be UTF-8.
 */
export class Folder {
  readonly #root: Buffer;

  constructor(root: string) {
    this.#root = Buffer.from(`${root}/`);
  }

  static nameOf(quoted: string): string {
    return bytesOf(quoted).toString("latin1");
  }

  static shown(name: string): string {
    return Buffer.from(name, "latin1").toString();
  }

  path(name: string): Buffer {
    return Buffer.concat([this.#root, Buffer.from(name, "latin1")]);
  }

  stat(name: string): fs.Stats | undefined {
    return this.blocker(name) === undefined ? this.#lstat(name) : undefined;
  }

  /** A file or link that stands where the name needs a folder. */
  blocker(name: string): string | undefined {
    return foldersAbove(name).findLast((folder) => this.#lstat(folder)?.isDirectory() === false);
  }

  /** Everything at or under the name that is not a folder. */
  contents(name: string): string[] {
    const stats = this.stat(name);
    if (!stats?.isDirectory()) return stats ? [name] : [];
    return fs.readdirSync(this.path(name), "latin1").flatMap((each) => this.contents(`${name}/${each}`));
  }

  /** Tells one file's kind, content and executable bit from another's. Null if no file is there. */
  fingerprint(name: string): string | null {
    const stats = this.stat(name);
    if (!stats || stats.isDirectory()) return null;
    if (stats.isSymbolicLink()) return `link ${fs.readlinkSync(this.path(name), "hex")}`;
    if (!stats.isFile()) return "special";
    const hash = createHash("sha256").update(fs.readFileSync(this.path(name)));
    return `${stats.mode & 0o100 ? "program" : "file"} ${hash.digest("hex")}`;
  }

  /** Copies a file or link from the same name in `source`. With a `draft` name, it appears in one step. */
  copyFrom(source: Folder, name: string, draft?: string): void {
    const [parent] = foldersAbove(name);
    if (parent) fs.mkdirSync(this.path(parent), { recursive: true });
    const copy = this.path(draft ? beside(name, draft) : name);
    const isLink = source.stat(name)?.isSymbolicLink();
    if (isLink) fs.symlinkSync(fs.readlinkSync(source.path(name), "buffer"), copy);
    else fs.copyFileSync(source.path(name), copy, fs.constants.COPYFILE_FICLONE | fs.constants.COPYFILE_EXCL);
    if (!draft) return;
    const old = this.#lstat(name);
    if (old?.isDirectory()) this.#removeEmpty(name);
    else if (old && !isLink) takeOver(copy, old);
    fs.renameSync(copy, this.path(name));
  }

  /** Also removes the folders that this leaves empty, but for `keep`. */
  remove(name: string, keep = ""): void {
    if (this.stat(name)?.isDirectory() === false) fs.unlinkSync(this.path(name));
    if (this.blocker(name) !== undefined) return;
    for (const folder of foldersAbove(name).filter((each) => this.#lstat(each))) {
      if (folder === keep || fs.readdirSync(this.path(folder)).length > 0) return;
      fs.rmdirSync(this.path(folder));
    }
  }

  #removeEmpty(name: string): void {
    for (const each of fs.readdirSync(this.path(name), { encoding: "latin1", withFileTypes: true }))
      if (each.isDirectory()) this.#removeEmpty(`${name}/${each.name}`);
    fs.rmdirSync(this.path(name));
  }

  #lstat(name: string): fs.Stats | undefined {
    return unlessMissing(() => fs.lstatSync(this.path(name)));
  }
}

export function beside(name: string, other: string): string {
  return name.slice(0, name.lastIndexOf("/") + 1) + other;
}

/** The nearest first. */
function foldersAbove(name: string): string[] {
  return Array.from(name.matchAll(/\//g), ({ index }) => name.slice(0, index)).reverse();
}

/** Readies a copy to replace a file: it gets that file's owner, and is on the disk before the old one goes. */
function takeOver(copy: Buffer, { uid, gid }: fs.Stats): void {
  const file = fs.openSync(copy, "r");
  try {
    fs.fsyncSync(file);
    fs.fchownSync(file, uid, gid);
  } catch {
    // Only root may change an owner, and some file systems can do neither.
  } finally {
    fs.closeSync(file);
  }
}
