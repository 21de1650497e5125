// Each git command reads and writes a whole index, which for a few files is nearly all of its work. An index also records
// each folder's tree, which git takes as it stands until an entry in that folder changes. So git can be given an index in
// which every folder that it has no business in is down to one entry, and the rest is put back afterwards.
import { closeSync, openSync, readFileSync, rmSync, writeFileSync, writevSync } from "node:fs";
import { ID_BYTES, IndexLookup, indexParts } from "../files/git-index.js";

/** A folder in the "TREE" extension of gitformat-index(5). Here all text has one character for each byte. */
interface Folder {
  /** Of the entries at any depth. Negative if its tree is not known, and then it has no `id`. */
  count: number;
  id: string;
  inner: Map<string, Folder>;
}

/** Covey reads such an index, and a person's settings may ask for another format. */
export const PLAIN_INDEX = { "index.version": "2" };
const UNKNOWN: Folder = { count: -1, id: "", inner: new Map() };

export class AbridgedIndex {
  readonly index: IndexLookup;
  /** The folders that are down to their first entries, by their paths with a "/" at the end. */
  readonly #shut = new Map<string, { folder: Folder; first: string; entries: Buffer }>();

  /** It is whole at each of `names`, and in each folder above one. */
  constructor(whole: IndexLookup, names: readonly string[]) {
    const open = new Set(names.flatMap((name) => foldersOf(`${Buffer.from(name).toString("latin1")}/`)));
    const parts: Buffer[] = [];
    let at = 0;
    const abridge = (path: string, folder: Folder): Folder => {
      if (path !== "" && folder.count > 0 && !open.has(path)) {
        this.#shut.set(path, { folder, first: whole.name(at, "latin1"), entries: whole.slice(at, at + folder.count) });
        parts.push(whole.slice(at, at + 1));
        at += folder.count;
        return { count: 1, id: folder.id, inner: new Map() };
      }
      const [before, inner] = [parts.length, new Map<string, Folder>()];
      while (at < whole.count) {
        const name = whole.name(at, "latin1");
        if (!name.startsWith(path)) break;
        const end = name.indexOf("/", path.length);
        const next = name.slice(path.length, end);
        if (end < 0) parts.push(whole.slice(at, ++at));
        else inner.set(next, abridge(`${path}${next}/`, folder.inner.get(next) ?? UNKNOWN));
      }
      return { count: folder.count < 0 ? -1 : parts.length - before, id: folder.id, inner };
    };
    const root = abridge("", rootOf(whole));
    this.index = IndexLookup.of(Buffer.concat(indexParts(parts.length, [...parts, extensionOf(root)]))) ?? whole;
  }

  /**
   * Makes the index at `path`, as git left it, whole again. False if git has changed a folder that was not whole: the
   * trees that it wrote are then wrong.
   */
  complete(path: string): boolean {
    const left = IndexLookup.of(readFileSync(path));
    if (!left) return false;
    let intact = 0;
    const restore = (path: string, found: Folder): Folder => {
      const { folder } = this.#shut.get(path) ?? {};
      if (folder && found.count === 1 && found.id === folder.id) intact++;
      if (folder) return folder;
      const restored = { ...found, inner: new Map<string, Folder>() };
      for (const [name, each] of found.inner) {
        const whole = restore(`${path}${name}/`, each);
        restored.inner.set(name, whole);
        if (found.count >= 0) restored.count += whole.count - each.count;
      }
      return restored;
    };
    const root = restore("", rootOf(left));
    if (intact < this.#shut.size) return false;
    const byFirst = new Map([...this.#shut.values()].map((each) => [each.first, each]));
    const parts: Buffer[] = [];
    let count = 0;
    for (let at = 0; at < left.count; at++) {
      const shut = byFirst.get(left.name(at, "latin1"));
      parts.push(shut?.entries ?? left.slice(at, at + 1));
      count += shut?.folder.count ?? 1;
    }
    writeIndex(path, indexParts(count, [...parts, extensionOf(root)]));
    return true;
  }
}

/** As a new file: the old one may have other names, and ext4 sends a file that is written over to the disk at once. */
export function writeIndex(path: string, parts: readonly Buffer[]): void {
  rmSync(path, { force: true });
  const file = openSync(path, "wx");
  try {
    // One call may write less than all, as it does when the disk is full. The next then says why.
    const written = writevSync(file, parts);
    if (written < parts.reduce((sum, { length }) => sum + length, 0))
      writeFileSync(file, Buffer.concat(parts).subarray(written));
  } finally {
    closeSync(file);
  }
}

function foldersOf(path: string): string[] {
  return Array.from(path.matchAll(/\//g), ({ index }) => path.slice(0, index + 1));
}

function rootOf(index: IndexLookup): Folder {
  const text = index.extension("TREE")?.toString("latin1");
  if (!text) return UNKNOWN;
  let at = 0;
  const upTo = (end: string): string => {
    const from = at;
    at = text.indexOf(end, from) + 1;
    return text.slice(from, at - 1);
  };
  const read = (): [string, Folder] => {
    const [name, count, folders] = [upTo("\0"), Number(upTo(" ")), Number(upTo("\n"))];
    const id = count < 0 ? "" : text.slice(at, at + ID_BYTES);
    at += id.length;
    return [name, { count, id, inner: folders === 0 ? UNKNOWN.inner : new Map(Array.from({ length: folders }, read)) }];
  };
  return read()[1];
}

function extensionOf(root: Folder): Buffer {
  let text = "TREEsize";
  const write = ({ count, id, inner }: Folder, name: string): void => {
    text += `${name}\0${count} ${inner.size}\n${id}`;
    inner.forEach(write);
  };
  write(root, "");
  const bytes = Buffer.from(text, "latin1");
  bytes.writeUInt32BE(bytes.length - 8, 4);
  return bytes;
}
