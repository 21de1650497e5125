import { createHash } from "node:crypto";
import { copyFileSync, createReadStream, mkdirSync } from "node:fs";
import { basename, join } from "node:path";
import { CoveyError, type Diagnostic, messageOf } from "@covey/contracts";
import { locateInside } from "../../files/containment.js";
import { copyTree } from "../../files/copy-tree.js";
import { readJsonObject } from "../../files/json-file.js";
import type { InstallContext } from "../../install-context.js";
import { realFolder } from "../plugin-folder.js";
import { describeSource, type Origin, withoutCredentials } from "../source.js";
import { download } from "./download.js";
import { checkOut } from "./git.js";
import { fetchPackage } from "./npm.js";
import { unpack } from "./tarball.js";

/** Fetched files that have not been checked yet: their symlinks may lead anywhere. */
export interface Fetched {
  folder: string;
  /** The repository, archive or marketplace around `folder`. Links may lead this far. */
  boundary: string;
  /** What to call a plugin that states no name. */
  label: string;
  /** A commit or a package's version, if there is one. */
  pin?: string;
}

/** Gets the files of `origin`, into the folder `scratch` unless they are a local folder already. */
export async function fetchOrigin(origin: Origin, scratch: string, env: InstallContext["env"]): Promise<Fetched> {
  try {
    return await fetchFiles(origin, scratch, env);
  } catch (error) {
    const reason = withoutCredentials(messageOf(error));
    throw new CoveyError(`Cannot fetch ${describeSource(origin)}: ${reason}`, { cause: error });
  }
}

async function fetchFiles(origin: Origin, scratch: string, env: InstallContext["env"]): Promise<Fetched> {
  const into = join(scratch, "fetched");
  const local = async (location: string): Promise<string> => {
    if (!/^https?:\/\//i.test(location)) return location;
    await download(location, join(scratch, "download"), env, origin.kind === "tarball" ? origin.headers : undefined);
    return join(scratch, "download");
  };
  switch (origin.kind) {
    case "folder":
      return whole(origin.path, basename(origin.path));
    case "git": {
      const pin = await checkOut(origin, into, env);
      const repository = { ...whole(into, basename(origin.url, ".git")), pin };
      return origin.subfolder ? subfolderOf(repository, origin.subfolder) : repository;
    }
    case "tarball": {
      const label = basename(origin.location).replace(
        /(?:-v?\d+\.\d[\w.-]*?)?\.(?:tgz|tar\.gz|tar|zip)(?:\?.*)?$/i,
        "",
      );
      const file = await local(origin.location);
      if (origin.sha256) await assertDigest(file, origin.sha256);
      return whole(await unpack(file, into), label);
    }
    case "npm": {
      const folder = await unpack(await fetchPackage(origin, join(scratch, "pack"), env), into);
      const manifest = await readJsonObject(join(folder, "package.json"));
      return { ...whole(folder, basename(origin.package)), pin: `${origin.package}@${manifest?.version}` };
    }
    case "listing":
      mkdirSync(into);
      copyFileSync(await local(origin.location), join(into, "marketplace.json"));
      return whole(into, "marketplace");
  }
}

async function assertDigest(file: string, stated: string): Promise<void> {
  const hash = createHash("sha256");
  for await (const chunk of createReadStream(file)) hash.update(chunk);
  const found = hash.digest("hex");
  if (found !== stated) throw new CoveyError(`its sha256 is ${found}, and does not match the marketplace's ${stated}.`);
}

export function whole(folder: string, label: string): Fetched {
  const real = realFolder(folder);
  return { folder: real, boundary: real, label };
}

export function subfolderOf(fetched: Fetched, subfolder: string): Fetched {
  const { path, fault } = locateInside(fetched.folder, subfolder);
  if (fault === "outside")
    throw new CoveyError(`The folder ${subfolder} lies outside ${fetched.label}, so it is refused.`);
  if (!path) throw new CoveyError(`There is no folder ${subfolder} in ${fetched.label}.`);
  return { ...fetched, folder: realFolder(path), label: path === fetched.folder ? fetched.label : basename(path) };
}

/**
 * Makes the copy that will be installed, with symlinks resolved. `installRoot` is skipped, in case the source contains
 * it.
 */
export function copyFetched(
  { folder, boundary }: Fetched,
  to: string,
  { installRoot, packages }: { installRoot: string; packages: boolean },
): { digest: string; diagnostics: Diagnostic[] } {
  const diagnostics: Diagnostic[] = [];
  const digest = copyTree(folder, to, {
    boundary,
    skip: (path, realPath) => (!packages && path === "node_modules") || realPath === installRoot,
    onBadLink(path) {
      const message = "This link leads outside the plugin, nowhere, or round in a loop, so it is left out.";
      diagnostics.push({ path, severity: "warning", message });
    },
  });
  return { digest, diagnostics };
}
