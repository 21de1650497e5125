// Copies a child's commits into the person's repository. Git hashes and checks each object again on the way in.
import { createHash } from "node:crypto";
import { constants, createReadStream, existsSync } from "node:fs";
import { copyFile, link, mkdir, rename, rm } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import { messageOf } from "@covey/contracts";
import { addedBy, writeFiles } from "@covey/internal/git-files";
import { filesIn } from "@covey/internal/git-refs";
import { withDraft, withScratch } from "@covey/internal/temporary";
import type { Checkout } from "./checkout.js";

/** Not the indexes, graphs and alternates beside them, which git would believe. */
const OBJECT_FILE = /^objects\/([\da-f]{2}\/[\da-f]+|pack\/pack-[\da-f]+\.(pack|idx))$/;
const LFS_FILE = /^objects\/([\da-f]{2})\/([\da-f]{2})\/\1\2[\da-f]{60}$/;
export const NOT_KNOWN = ["--not", "--branches", "--remotes", "--tags", "--"];

export function objectFilesIn(gitFolder: string): string[] {
  return filesIn(gitFolder, "objects").filter((name) => OBJECT_FILE.test(name));
}

/** Gives the reason if the commits cannot be had. No ref is changed either way. */
export function bringOver(
  { git, repository, settings }: Checkout,
  gitFolder: string,
  commits: readonly string[],
  isDenied: (name: string) => boolean,
): Promise<string | undefined> {
  return withScratch(async (scratch) => {
    writeFiles(scratch, { "objects/info/alternates": `${join(repository, "objects")}\n` });
    await mkdir(join(scratch, "objects/pack"));
    const theirs = git.with({ variables: { GIT_OBJECT_DIRECTORY: join(scratch, "objects") } });
    const tips = commits.map((id) => `${id}^{commit}`);
    try {
      for (const name of objectFilesIn(gitFolder)) await linkOrCopy(join(gitFolder, name), join(scratch, name));
      const fresh = await theirs.run("rev-list", ...tips, ...NOT_KNOWN);
      if (fresh === "") return undefined;
      const denied = (await addedBy(theirs, fresh)).filter(isDenied);
      if (denied.length > 0) return `they add ${denied.join(", ")}, which a rule denies`;

      const objects = await theirs.run("rev-list", "--objects", ...commits, ...NOT_KNOWN);
      const pack = await theirs
        .with({ input: `${objects}\n` })
        .run("pack-objects", "-q", "--local", join(scratch, "new"));
      await git.feedFile(["unpack-objects", "-q", "--strict"], join(scratch, `new-${pack}.pack`));
      // An object that was filed under a false id came in under its true one, and is missed here.
      await git.run("rev-list", "--objects", "--quiet", ...tips, ...NOT_KNOWN);
      await bringLargeFiles(gitFolder, resolve(repository, settings["lfs.storage"] ?? "lfs"));
      return undefined;
    } catch (error) {
      return `they are damaged (${messageOf(error)})`;
    }
  });
}

async function linkOrCopy(from: string, to: string): Promise<void> {
  await mkdir(dirname(to), { recursive: true });
  await link(from, to).catch(() => copyFile(from, to, constants.COPYFILE_FICLONE));
}

/** The contents that Git LFS keeps outside the commits. Each is named after its SHA-256. */
async function bringLargeFiles(gitFolder: string, store: string): Promise<void> {
  for (const path of filesIn(gitFolder, "lfs")) {
    const name = path.slice("lfs/".length);
    const target = join(store, name);
    if (!LFS_FILE.test(name) || existsSync(target)) continue;
    await mkdir(dirname(target), { recursive: true });
    await withDraft(store, async (draft) => {
      await copyFile(join(gitFolder, path), draft, constants.COPYFILE_FICLONE);
      const hash = createHash("sha256");
      for await (const chunk of createReadStream(draft)) hash.update(chunk);
      await (hash.digest("hex") === basename(name) ? rename(draft, target) : rm(draft));
    });
  }
}
