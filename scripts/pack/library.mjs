import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { create } from "tar";
import { bundleInternal, INTERNAL } from "./internal.mjs";
import { ROOT, readJson, withScratch, workspacePackage } from "./workspace.mjs";

const SCOPE = "@covey/";
/** Released apps install eight tarballs by name, so a package that one of those has come to need travels inside it. */
const CARRIED = { "@covey/bootstrap": ["@covey/workflows", "@covey/programs"] };

/** Lays out a built package in the folder `to`, as it is to be installed. */
export function stage({ folder, manifest }, to, carried = CARRIED[manifest.name] ?? []) {
  for (const name of manifest.files.filter((each) => !each.startsWith("!"))) {
    if (!existsSync(join(folder, name))) throw new Error(`${manifest.name} has no ${name}. Run: npm run build`);
    cpSync(join(folder, name), join(to, name), { recursive: true, filter: (path) => !path.endsWith(".tsbuildinfo") });
  }
  const packed = packedManifest(manifest, carried);
  if (manifest.dependencies?.[INTERNAL]) Object.assign(packed.dependencies, bundleInternal(to));
  for (const name of carried) carry(name, to, packed.dependencies);
  writeFileSync(join(to, "package.json"), `${JSON.stringify(packed, null, 2)}\n`);
  cpSync(join(ROOT, "LICENSE"), join(to, "LICENSE"));
  writeFileSync(join(to, "README.md"), `${readFileSync(join(folder, "README.md"), "utf8")}\n${installSection(packed)}`);
}

/** Stages a package where the files in `to` find it and no package manager looks, and adds what it needs to `dependencies`. */
function carry(name, to, dependencies) {
  const folder = join(to, "dist/node_modules", name);
  stage(workspacePackage(basename(name)), folder);
  for (const [needed, range] of Object.entries(readJson(join(folder, "package.json")).dependencies)) {
    // One version is installed, and with two ranges it must fit both.
    dependencies[needed] = [...new Set([...(dependencies[needed]?.split(" ") ?? []), range])].join(" ");
  }
}

/** Writes a package's tarball into the folder `to`, and gives its path. The same files give the same bytes. */
export function pack(workspace, to, lay = stage) {
  const { name, version } = workspace.manifest;
  const file = join(to, `${name.slice(1).replace("/", "-")}-${version}.tgz`);
  return withScratch(async (scratch) => {
    const cwd = join(scratch, "package");
    await lay(workspace, cwd);
    const files = readdirSync(cwd, { recursive: true }).filter((path) => statSync(join(cwd, path)).isFile());
    mkdirSync(to, { recursive: true });
    const options = { file, cwd, prefix: "package", gzip: true, portable: true, sync: true, mtime: new Date(2e11) };
    create(options, files.sort());
    return file;
  });
}

/**
 * No Covey package is on a registry, so whatever is found there under such a name is a stranger's.
 * A tarball therefore names its siblings as optional peers, which no package manager fetches.
 */
function packedManifest({ scripts, devDependencies, publishConfig, dependencies = {}, ...manifest }, carried) {
  const packed = { ...manifest, ...publishConfig };
  const peers = { ...packed.peerDependencies };
  const meta = { ...packed.peerDependenciesMeta };
  for (const name of Object.keys({ ...dependencies, ...peers }).filter(isSibling)) {
    if (carried.includes(name)) continue;
    peers[name] = `^${workspacePackage(basename(name)).manifest.version}`;
    meta[name] = { optional: true };
  }
  return {
    ...packed,
    exports: { ...packed.exports, "./package.json": "./package.json" },
    dependencies: Object.fromEntries(Object.entries(dependencies).filter(([name]) => !name.startsWith(SCOPE))),
    ...(Object.keys(peers).length > 0 && { peerDependencies: peers, peerDependenciesMeta: meta }),
  };
}

/** The ids of the Covey packages that must be installed beside these, at any depth. */
export function siblingsOf({ name: own, dependencies, peerDependencies }) {
  const names = Object.keys({ ...dependencies, ...peerDependencies }).filter(isSibling);
  const ids = names.map((name) => basename(name));
  return [
    ...new Set(
      ids.flatMap((id) => [
        ...(CARRIED[own]?.includes(SCOPE + id) ? [] : [id]),
        ...siblingsOf(workspacePackage(id).manifest),
      ]),
    ),
  ].sort();
}

function isSibling(name) {
  return name.startsWith(SCOPE) && name !== INTERNAL;
}

/** Written at packing, since it holds the version and every sibling that the package needs. */
function installSection(manifest) {
  const tarballs = [basename(manifest.name), ...siblingsOf(manifest)].map(
    (id) => `./covey-${id}-${manifest.version}.tgz`,
  );
  return `## Install

Covey is a sub-agent runtime: an agent hands work to child agents that have their own context, tools and authority, and
gets back only their answers.

Covey's packages are not on a registry. \`npm run pack\` in its repository writes their tarballs, and its \`docs/\` folder
holds the manual. To install this one with all that it needs:

\`\`\`sh
npm install ${manifest.bin ? "--global " : ""}${tarballs.join(" ")}
\`\`\`
`;
}
