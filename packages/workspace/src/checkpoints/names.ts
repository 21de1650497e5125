// A file's name need not be UTF-8, so here a name is a path with one character for each byte.
import { below, inFolder, isWithin } from "@covey/internal";

const NOT_ASCII = /[^ -~]/;

export function nameOf(path: string): string {
  return NOT_ASCII.test(path) ? Buffer.from(path).toString("latin1") : path;
}

/** For people and models to read. */
export function pathOf(name: string): string {
  return NOT_ASCII.test(name) ? Buffer.from(name, "latin1").toString() : name;
}

/** For the file system. */
export function onDisk(name: string): string | Buffer {
  return NOT_ASCII.test(name) ? Buffer.from(name, "latin1") : name;
}

/** Records hold names from the project's root, so that they still fit when the project is moved. */
export function storedName(name: string, root: string): string {
  return name !== root && isWithin(name, root) ? below(name, root) : name;
}

export function fullName(stored: string, root: string): string {
  return inFolder(root, stored);
}

/** The outermost first, without the root of the file system. */
export function ancestorsOf(name: string): string[] {
  return Array.from(name.matchAll(/(?<=.)\//gs), ({ index }) => name.slice(0, index));
}
