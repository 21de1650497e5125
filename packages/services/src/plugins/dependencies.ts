import { copyFileSync, existsSync, lstatSync, realpathSync, renameSync } from "node:fs";
import { join, resolve } from "node:path";
import { CoveyError, messageOf } from "@covey/contracts";
import { isRecord, isWithin } from "@covey/internal";
import { copyTree } from "../files/copy-tree.js";
import type { JsonObject } from "../files/json-file.js";
import { removeTree, writeJson } from "../files/write-file.js";
import type { InstallContext } from "../install-context.js";
import type { Fetched } from "./fetch/fetch.js";
import { makeNpmProject, npm } from "./fetch/npm.js";
import { copyHostPackages, hostPackagesFor } from "./host-packages.js";

type Specs = Record<string, string>;

export interface DependencyJob {
  fetched: Fetched;
  /** The plugin's copy, which gets the `node_modules`. */
  copy: string;
  packageJson: JsonObject;
  /** A code plugin, which may import Covey's own API. */
  isCode: boolean;
  /** The person named this folder themselves, so it may depend on its neighbours. */
  isLocal: boolean;
  scratch: string;
  env: InstallContext["env"];
}

const LOCAL_SPEC = /^(?:file:|link:|workspace:|\.{1,2}\/|\/)/;
const REGISTRY_SPEC = /^(?:npm:(?:@[\w.-]+\/)?[^/:]+|[^/:]*|https?:\/\/\S+\.(?:tgz|tar\.gz))$/;

/**
 * Whether the plugin's own `node_modules` can be copied: it has every dependency as a real folder, and no
 * devDependency.
 */
export function shipsPackages(folder: string, packageJson: JsonObject): boolean {
  const isThere = (name: string): boolean =>
    lstatSync(join(folder, "node_modules", name), { throwIfNoEntry: false })?.isDirectory() ?? false;
  const [needed, tools] = [specsIn(packageJson.dependencies), specsIn(packageJson.devDependencies)];
  return Object.keys(needed).every(isThere) && !Object.keys(tools).some((name) => !needed[name] && isThere(name));
}

/** Gives the copy what it needs to be imported or run. No package's scripts run. */
export async function installDependencies(job: DependencyJob): Promise<void> {
  const { packageJson, copy } = job;
  const wanted = { ...requiredPeers(packageJson), ...specsIn(packageJson.dependencies) };
  const provided = job.isCode ? await hostPackagesFor(wanted) : [];
  const isMissing = (name: string): boolean => !existsSync(join(copy, "node_modules", name));
  const rest = Object.entries(wanted).filter(([name]) => !provided.some((item) => item.name === name));
  const optionalDependencies = specsIn(packageJson.optionalDependencies);
  try {
    if ([...rest.map(([name]) => name), ...Object.keys(optionalDependencies)].some(isMissing)) {
      await runInstall(job, Object.fromEntries(rest), optionalDependencies);
    }
    copyHostPackages(provided, copy);
  } catch (error) {
    throw new CoveyError(`Its npm dependencies could not be installed: ${messageOf(error)}`, { cause: error });
  }
}

async function runInstall(job: DependencyJob, wanted: Specs, optional: Specs): Promise<void> {
  const dependencies: Specs = {};
  for (const [index, [name, spec]] of Object.entries(wanted).entries()) {
    if (LOCAL_SPEC.test(spec)) dependencies[name] = `file:${await packLocal(job, name, spec, `local-${index}`)}`;
    else if (isCoveyFromRegistry(name, spec)) throw new CoveyError(notOnRegistry(name, spec));
    else if (REGISTRY_SPEC.test(spec)) dependencies[name] = spec;
    else throw new CoveyError(`${name} comes from git, so its build scripts would run. Depend on a published version.`);
  }
  const optionalDependencies = Object.fromEntries(
    Object.entries(optional).filter(([name, spec]) => REGISTRY_SPEC.test(spec) && !isCoveyFromRegistry(name, spec)),
  );
  const { overrides } = job.packageJson;
  const project = makeNpmProject(join(job.scratch, "dependencies"), { dependencies, optionalDependencies, overrides });
  const lockfile = ["npm-shrinkwrap.json", "package-lock.json"].map((file) => join(job.copy, file)).find(existsSync);
  if (lockfile) copyFileSync(lockfile, join(project, "package-lock.json"));
  await npm(["install", "--omit=dev"], project, job.env);
  if (!existsSync(join(project, "node_modules"))) return;
  removeTree(join(job.copy, "node_modules"));
  renameSync(join(project, "node_modules"), join(job.copy, "node_modules"));
}

/** Covey is not on a registry, so a package there with such a name is someone else's. */
function isCoveyFromRegistry(name: string, spec: string): boolean {
  return spec.startsWith("npm:@covey/") || (name.startsWith("@covey/") && !/^https?:/.test(spec));
}

function notOnRegistry(name: string, spec: string): string {
  return name === "@covey/contracts"
    ? `it needs ${name} ${spec}, which this Covey's own does not match. Update the older of the two.`
    : `${name} is not on a registry. Depend on its tarball, as "file:vendor/….tgz".`;
}

/** Packs a local dependency as a tarball. Given a folder, npm would link to it and might run its `prepare` script. */
async function packLocal(
  { fetched, isLocal, scratch }: DependencyJob,
  name: string,
  spec: string,
  id: string,
): Promise<string> {
  const written = spec.startsWith("workspace:") ? join("node_modules", name) : spec.replace(/^(?:file|link):/, "");
  const path = resolve(fetched.folder, written);
  if (!existsSync(path)) throw new CoveyError(`${name} is to come from ${written}, which does not exist.`);
  const real = realpathSync(path);
  if (!isLocal && !isWithin(real, fetched.boundary)) throw new CoveyError(`${name} lies outside the plugin.`);
  if (lstatSync(real).isFile()) return real;
  const [folder, file] = [join(scratch, id), join(scratch, `${id}.tgz`)];
  copyTree(real, folder, { boundary: real, skip: (relativePath) => relativePath === "node_modules" });
  if (!existsSync(join(folder, "package.json"))) writeJson(join(folder, "package.json"), { name, version: "0.0.0" });
  const tar = await import("tar");
  await tar.create({ file, cwd: scratch, gzip: true }, [id]);
  return file;
}

function requiredPeers({ peerDependencies, peerDependenciesMeta: meta }: JsonObject): Specs {
  const isOptional = (name: string): boolean => isRecord(meta) && isRecord(meta[name]) && meta[name].optional === true;
  return Object.fromEntries(Object.entries(specsIn(peerDependencies)).filter(([name]) => !isOptional(name)));
}

function specsIn(value: unknown): Specs {
  return Object.fromEntries(Object.entries(isRecord(value) ? value : {}).map(([name, spec]) => [name, String(spec)]));
}
