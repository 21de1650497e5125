import { existsSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { CoveyError, type Paths } from "@covey/contracts";
import { type Origin, withoutCredentials } from "./source.js";

const GIT_URL = /^(?:(?:https?|ssh|git|file):\/\/[^\s-]|\w[\w.-]*@\w[\w.-]*:[^:\s-])/i;
const OWNER_AND_REPO = /^\w[\w-]*\/[\w.][\w.-]*$/;
const TARBALL = /\.(?:tgz|tar\.gz|tar|zip)$/i;
const NPM_NAME = /^(?:@\w[\w.-]*\/)?\w[\w.-]*$/;
/** No `/`, `:` or leading `.`: with those, npm would take it for a folder or a repository, and run its scripts. */
const NPM_VERSION = /^[\w^~<>=*][\w.^~<>=*|+ -]*$/;

/** What a person typed, if it names a place: a path, a URL, `owner/repo` or `npm:package`. */
export function parseOrigin(text: string, paths: Paths): Origin | undefined {
  const expand = (path: string): string => expandPath(path, paths);
  if (existsSync(expand(text))) return localOrigin(expand(text));
  if (text.startsWith("npm:")) return npmOrigin(...splitVersion(text.slice(4)));
  const [place = "", ref] = text.split(/#(.*)/s);
  if (/^https?:\/\//i.test(place)) return webOrigin(place, ref);
  const file = pathOfUrl(place);
  if (file && !ref && !isRepository(file)) return localOrigin(file);
  if (/^(?:git\+|github:)/.test(place) || GIT_URL.test(place)) return gitOrigin(place, { ref });
  if (ref && isRepository(expand(place))) return gitOrigin(expand(place), { ref });
  const [repository, tag] = splitVersion(place);
  const looksLocal = /^[.~/\\]|^[a-z]:[/\\]/i.test(text) || TARBALL.test(text);
  if (looksLocal || (text.includes("/") && existsSync(expand(text.split("/")[0] ?? ""))))
    return localOrigin(expand(text));
  return OWNER_AND_REPO.test(repository) ? gitOrigin(repository, { ref: ref ?? tag }) : undefined;
}

export function expandPath(path: string, { cwd, userHome }: Paths): string {
  return resolve(
    cwd,
    path.replace(/^~(?=$|[/\\])/, () => userHome),
  );
}

/** People name the manifest itself as often as the folder that it describes. */
export function folderOfManifest(path: string): string | undefined {
  return /^(.*)[/\\]\.\w+-plugin[/\\](?:plugin|marketplace)\.json$/.exec(path)?.[1];
}

/** `name@rest`, where the name may begin with the `@` of an npm scope. */
export function splitVersion(text: string): [name: string, rest?: string] {
  const at = text.indexOf("@", 1);
  return at < 0 ? [text] : [text.slice(0, at), text.slice(at + 1)];
}

export function isNpmName(name: string): boolean {
  return NPM_NAME.test(name) && !TARBALL.test(name);
}

export function npmOrigin(name: string, version?: string, registry?: string): Origin {
  if (!isNpmName(name)) throw new CoveyError(`${JSON.stringify(name)} is not the name of an npm package.`);
  if (version && (!NPM_VERSION.test(version) || TARBALL.test(version))) {
    throw new CoveyError(`${JSON.stringify(version)} is not a version, range or tag of an npm package.`);
  }
  if (registry && !/^https?:\/\//.test(registry)) throw new CoveyError(`The registry ${registry} is not an HTTP URL.`);
  return { kind: "npm", package: name, version, registry };
}

export function gitOrigin(place: string, at: { ref?: string; sha?: string; subfolder?: string }): Origin {
  const plain = place.replace(/^(?:git\+|github:)/, "");
  const url = OWNER_AND_REPO.test(plain) ? `https://github.com/${plain.replace(/\.git$/, "")}.git` : plain;
  if (!GIT_URL.test(url) && resolve(url) !== url.replace(/(?<=.)\/$/, "")) {
    throw new CoveyError(
      `${JSON.stringify(place)} is not a git URL. Use https://, ssh://, git@host:path or owner/repo.`,
    );
  }
  if (at.ref && !/^[\p{L}\p{N}_@][^\s~^:?*[\\]*$/u.test(at.ref)) {
    throw new CoveyError(`${JSON.stringify(at.ref)} is not a branch, tag or commit.`);
  }
  if (at.sha && !/^[0-9a-f]{7,64}$/i.test(at.sha))
    throw new CoveyError(`${JSON.stringify(at.sha)} is not a commit id.`);
  return { kind: "git", url, ref: at.ref || undefined, sha: at.sha, subfolder: at.subfolder };
}

/** A marketplace's `archive` source. */
export function archiveOrigin(url: string, sha256?: string, headers?: Record<string, string>): Origin {
  if (!/^https?:\/\//i.test(url) || !URL.canParse(url))
    throw new CoveyError(`The archive ${withoutCredentials(url)} is not an HTTP URL.`);
  const digest = sha256?.replace(/^sha256:/i, "").toLowerCase();
  if (digest !== undefined && !/^[0-9a-f]{64}$/.test(digest))
    throw new CoveyError(`${JSON.stringify(sha256)} is not a SHA-256 digest, which has 64 hexadecimal digits.`);
  return { kind: "tarball", location: url, sha256: digest, headers };
}

function webOrigin(url: string, ref?: string): Origin {
  const [address = ""] = url.split("?");
  if (TARBALL.test(address)) return { kind: "tarball", location: url };
  if (address.endsWith(".json")) return { kind: "listing", location: url };
  // What a browser's address bar shows for a branch, or a folder, of a repository.
  const [, repository, branch, subfolder] =
    /^(https:\/\/github\.com\/[^/]+\/[^/]+)\/tree\/([^/]+)\/?(.+)?/.exec(address) ?? [];
  return repository ? gitOrigin(repository, { ref: branch, subfolder }) : gitOrigin(url, { ref });
}

function pathOfUrl(url: string): string | undefined {
  try {
    return fileURLToPath(url);
  } catch {
    return undefined;
  }
}

function localOrigin(path: string): Origin {
  if (!existsSync(path)) throw new CoveyError(`There is no file or folder ${path}.`);
  if (statSync(path).isDirectory()) return isBareRepository(path) ? gitOrigin(path, {}) : { kind: "folder", path };
  const root = folderOfManifest(path);
  if (root) return { kind: "folder", path: root };
  return { kind: path.endsWith(".json") ? "listing" : "tarball", location: path };
}

const isBareRepository = (path: string): boolean =>
  ["HEAD", "objects", "refs"].every((part) => existsSync(join(path, part)));
const isRepository = (path: string): boolean => existsSync(join(path, ".git")) || isBareRepository(path);
