// What is read from the person's repositories. These commands write nothing there, and run no filter.
import { resolve } from "node:path";
import { buffer, text } from "node:stream/consumers";
import { ProcessGit } from "@covey/internal/git";
import type { Environment } from "../../environment.js";
import { settledEntriesIn, sizeIn, withoutDevice } from "../../files/git-index.js";
import { pathOf } from "../names.js";
import { idOf } from "../versions.js";

const TIMEOUT_MS = 60_000;
const BATCH_BYTES = 32 * 1024 * 1024;

function gitIn(env: Environment, root: string): ProcessGit {
  // A partial clone must fetch nothing, also with a git that is too old to know the variable for that.
  const variables = {
    GIT_OPTIONAL_LOCKS: "0",
    GIT_ALLOW_PROTOCOL: "none",
    GIT_NO_LAZY_FETCH: "1",
    GIT_NO_REPLACE_OBJECTS: "1",
  };
  return new ProcessGit(env, { cwd: pathOf(root), timeoutMs: TIMEOUT_MS, variables });
}

/** The id that the index has for each file, by full name. None if git cannot say. */
export async function trackedIn(env: Environment, root: string): Promise<Map<string, string>> {
  const listing = await buffer(gitIn(env, root).stream(["ls-files", "-z", "--stage"], "")).catch(() => Buffer.of());
  const tracked = new Map<string, string>();
  for (const [, id = "", name] of listing.toString("latin1").matchAll(/\d+ (\w+) \d\t([^\0]+)\0/g))
    tracked.set(`${root}/${name}`, id);
  return tracked;
}

/**
 * By full name: a blob's id and a stamp without its device. A file that has that stamp has that blob's very bytes, so it
 * need not be read. None if git cannot say.
 */
export async function verbatimIn(env: Environment, root: string): Promise<Map<string, string>> {
  const git = gitIn(env, root);
  const verbatim = new Map<string, string>();
  try {
    const [index = "", format] = (await git.run("rev-parse", "--git-path", "index", "--show-object-format")).split(
      "\n",
    );
    const entries = format === "sha1" ? settledEntriesIn(resolve(pathOf(root), index)) : [];
    // Any other conversion, such as that of line ends, changes the size.
    const converted = ["ls-files", "-z", "--", ".", ":(exclude,attr:!filter !working-tree-encoding)"];
    const ids = entries.map(([, , id]) => `${id}\n`).join("");
    const [listing, sizes] = await Promise.all([
      buffer(git.stream(converted, "")),
      text(git.stream(["cat-file", "--buffer", "--batch-check=%(objectsize)"], ids)).then((lines) => lines.split("\n")),
    ]);
    const filtered = new Set(listing.toString("latin1").split("\0"));
    for (const [at, [name, stamp, id]] of entries.entries())
      if (!filtered.has(name) && sizes[at] === String(sizeIn(stamp)))
        verbatim.set(`${root}/${name}`, id + withoutDevice(stamp));
  } catch {
    // Each file is read then.
  }
  return verbatim;
}

/** Those of the blobs that the repository has, a bounded batch at a time. */
export async function* blobsIn(
  env: Environment,
  root: string,
  ids: readonly string[],
): AsyncGenerator<[string, Buffer]> {
  const git = gitIn(env, root);
  const listed = await text(git.stream(["cat-file", "--batch-check"], `${ids.join("\n")}\n`));
  const blobs = Array.from(listed.matchAll(/^(\w+) blob (\d+)$/gm), ([, id = "", size]) => ({
    id,
    size: Number(size),
  }));
  while (blobs.length > 0) {
    let total = 0;
    const end = blobs.findIndex(({ size }, index) => {
      total += size;
      return index > 0 && total > BATCH_BYTES;
    });
    const batch = blobs.splice(0, end < 0 ? blobs.length : end);
    const output = await buffer(git.stream(["cat-file", "--batch"], batch.map(({ id }) => `${id}\n`).join("")));
    let at = 0;
    for (const { id, size } of batch) {
      const start = output.indexOf("\n", at) + 1;
      const bytes = output.subarray(start, start + size);
      at = start + size + 1;
      if (idOf(bytes) === id) yield [id, bytes];
    }
  }
}
