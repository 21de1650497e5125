import { readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { pathToFileURL } from "node:url";

// The command's bundler finds each call of this, and puts the file beside the bundle.
const locate = createRequire(import.meta.url).resolve;

let compiled: Promise<object> | undefined;

/** Compiled once for the process. Each script gets an instance, and so a memory, of its own. */
export function quickJsModule(): Promise<object> {
  const { WebAssembly } = globalThis as unknown as { WebAssembly: { Module: new (bytes: Uint8Array) => object } };
  compiled ??= readFile(locate("quickjs-wasi/quickjs.wasm")).then((bytes) => new WebAssembly.Module(bytes));
  return compiled;
}

/** For a thread to import. */
export function quickJsUrl(): string {
  return pathToFileURL(locate("quickjs-wasi")).href;
}
