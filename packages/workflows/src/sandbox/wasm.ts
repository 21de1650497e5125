import { readFile } from "node:fs/promises";
import { createRequire } from "node:module";

// The command's bundler finds this call, and puts the file beside the bundle.
const locate = createRequire(import.meta.url).resolve;

let compiled: Promise<object> | undefined;

/** Compiled once for the process. Each script gets an instance, and so a memory, of its own. */
export function quickJsModule(): Promise<object> {
  const { WebAssembly } = globalThis as unknown as { WebAssembly: { Module: new (bytes: Uint8Array) => object } };
  compiled ??= readFile(locate("quickjs-wasi/quickjs.wasm")).then((bytes) => new WebAssembly.Module(bytes));
  return compiled;
}
