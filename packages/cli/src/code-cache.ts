// Compiling its code is a fifth of a short run. Node's own cache is made before a module has run, so it holds almost no
// function. This one is made as the process ends, and holds all that it called. The bundle loads its start with it.
import {
  closeSync,
  fstatSync,
  fsyncSync,
  mkdirSync,
  openSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import module from "node:module";
import { basename, dirname, join } from "node:path";
import { Script } from "node:vm";

/** How much of the code a run has been through. One that gets further than the cache's maker makes it anew. */
const STAGES = ["started", "answered", "delegated"] as const;

let reached = 0;

export function reachStage(stage: (typeof STAGES)[number]): void {
  reached = Math.max(reached, STAGES.indexOf(stage));
}

/** Runs the script at `path`, whose name must change with its content, and gives its value. */
export function runWithCache(path: string): unknown {
  const files = cacheFiles(path);
  // A cache is this, a byte for its stage, and V8's data. V8 itself checks only the length of the source.
  const head = Buffer.from(basename(path).padEnd(63));
  const stageOf = (cache: Buffer | undefined): number => cache?.[head.length] ?? -1;
  const [cache] = files.flatMap((file) => readCache(file, head)).sort((a, b) => stageOf(b) - stageOf(a));
  const script = new Script(readFileSync(path, "utf8"), {
    filename: path,
    cachedData: cache?.subarray(head.length + 1),
  });
  saveAtExit(script, files, head, script.cachedDataRejected ? -1 : stageOf(cache));
  return script.runInThisContext();
}

/** With the package, where whoever can write could change the code too. Failing that, with Node's own cache. */
function cacheFiles(path: string): string[] {
  if (process.env.NODE_DISABLE_COMPILE_CACHE) return [];
  const ofNode = (module as { getCompileCacheDir?(): string | undefined }).getCompileCacheDir?.();
  const folders = [join(dirname(path), "../node_modules/.cache"), ...(ofNode ? [ofNode] : [])];
  return folders.map((folder) => join(folder, `covey-${process.version}-${process.arch}`));
}

function readCache(file: string, head: Buffer): Buffer[] {
  let descriptor: number | undefined;
  try {
    descriptor = openSync(file, "r");
    // It is code, so another user's is not run.
    const { uid } = fstatSync(descriptor);
    if (uid !== 0 && uid !== process.getuid?.()) return [];
    const cache = readFileSync(descriptor);
    return head.equals(cache.subarray(0, head.length)) ? [cache] : [];
  } catch {
    return [];
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}

function saveAtExit(script: Script, files: readonly string[], head: Buffer, cachedStage: number): void {
  process.on("exit", () => {
    if (reached > cachedStage)
      files.some((file) =>
        tryToWrite(file, () => Buffer.concat([head, Buffer.of(reached), script.createCachedData()])),
      );
  });
}

/** Whole or not at all, even after a power cut: V8 has no checksum, and a damaged cache would crash it. */
function tryToWrite(file: string, content: () => Buffer): boolean {
  const draft = `${file}.${process.pid}`;
  let descriptor: number;
  try {
    mkdirSync(dirname(file), { recursive: true });
    descriptor = openSync(draft, "wx", 0o644);
  } catch {
    return false;
  }
  try {
    writeFileSync(descriptor, content());
    fsyncSync(descriptor);
    renameSync(draft, file);
    return true;
  } catch {
    rmSync(draft, { force: true });
    return false;
  } finally {
    closeSync(descriptor);
  }
}
