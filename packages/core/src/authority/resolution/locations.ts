import { basename, dirname, join } from "node:path";
import type { Configuration, Host, Ports } from "@covey/contracts";
import { below, isWithin } from "@covey/internal";
import type { Zone } from "../acts.js";
import type { Standing } from "../judgement/authority.js";
import { findNeededPaths, type NeededPaths } from "./needed-paths.js";
import { type Scan, Scanner } from "./scan.js";

const CLIENT_FOLDERS = [".covey", ".claude", ".zcode", ".gemini", ".opencode"];
/** Whoever writes to one of these decides what later runs may do. */
const GUARDED_NAMES: readonly string[] = [".git", ".mcp.json", ...CLIENT_FOLDERS];
const GUARDED_NAME = new RegExp(`(^|/)(${GUARDED_NAMES.join("|").replaceAll(".", "\\.")})(/|$)`, "iu");
/** Parts of a client's folder that people keep elsewhere and link to. */
const LINKED_PARTS = ["", "agents", "skills", "commands", "workflows", "hooks", "settings.json", "settings.local.json"];

const MAX_WORKTREE_FOLDERS = 600;
/** A worktree's dependencies are links to those of the checkout. */
const DEPENDENCIES = /\/(node_modules|\.?venv)(\/|$)/;

export type SessionFolders = Pick<Host, "folder" | "agent" | "agents">;
type Position = Pick<Standing, "ceiling" | "memoryFolder" | "viewFolder">;

/** Says what kind of place a path is in. Each list is looked up when it is first needed. */
export class Locations {
  readonly scanner: Scanner;
  readonly #guardScanner: Scanner;
  readonly #configuration: Configuration;
  readonly #ports: Pick<Ports, "files" | "shell">;
  readonly #session: SessionFolders | undefined;
  readonly #worktrees = new Set<string>();
  #agentsSeen = 0;
  readonly #nested = new Map<string, Promise<Scan>>();
  #workspace?: Promise<string[]>;
  #readable?: Promise<string[]>;
  #neededPaths?: Promise<NeededPaths>;
  #guarded?: Promise<string[]>;

  constructor(configuration: Configuration, ports: Pick<Ports, "files" | "shell">, session?: SessionFolders) {
    this.#configuration = configuration;
    this.#ports = ports;
    this.scanner = new Scanner(ports.files);
    this.#guardScanner = new Scanner(ports.files, hasGuardedName);
    this.#session = session;
  }

  /** The folders in which an agent works. */
  workspace({ ceiling }: Position): Promise<string[]> {
    return ceiling.confinedTo ? this.#allReal([ceiling.confinedTo.root]) : this.#sessionWorkspace();
  }

  async zoneOf(path: string, position: Position): Promise<Zone> {
    const holds = (folder: string): boolean => isWithin(path, folder);
    if (position.memoryFolder !== undefined && holds(await this.#memory(position.memoryFolder))) return "memory";
    if ((await this.workspace(position)).some(holds)) return "workspace";
    if (position.ceiling.confinedTo && (await this.#sessionWorkspace()).some(holds)) return "readable";
    const isDependency = holds(this.#configuration.paths.projectRoot) && DEPENDENCIES.test(path);
    if (position.ceiling.confinedTo && isDependency) return "readable";
    if (this.worktreeAround(path)) return "readable";
    if (position.viewFolder !== undefined && holds(await this.real(position.viewFolder))) return "readable";
    return (await this.#sessionReadable()).some(holds) ? "readable" : "outside";
  }

  /** The real folders that an agent reads unasked. */
  async openTo(position: Position): Promise<string[]> {
    // Each folder costs every command a mount, so an isolated agent, of which there may be hundreds, is not shown the others.
    const worktrees = position.ceiling.confinedTo ? [] : this.#worktreeFolders();
    return [
      ...(await this.workspace(position)),
      ...(await this.#sessionWorkspace()),
      ...(await this.#sessionReadable()),
      ...(position.memoryFolder === undefined ? [] : [await this.#memory(position.memoryFolder)]),
      ...worktrees,
    ];
  }

  /** The folders that hold what is the person's own. A sandbox shows only parts of them. */
  async homes(): Promise<string[]> {
    const { userHome, coveyHome } = this.#configuration.paths;
    return (await this.#allReal([userHome, coveyHome])).filter((home) => home !== "/");
  }

  neededPaths(): Promise<NeededPaths> {
    this.#neededPaths ??= findNeededPaths(this.#configuration, this.#ports).catch((error: unknown) => {
      this.#neededPaths = undefined;
      throw error;
    });
    return this.#neededPaths;
  }

  /** Whether a real path lies in the part of a home folder that no sandbox shows of itself. */
  async isPersonal(path: string): Promise<boolean> {
    const holds = (folder: string): boolean => isWithin(path, folder);
    if (!(await this.homes()).some(holds)) return false;
    const { readable = [], writable } = this.#configuration.settings.sandbox;
    return !(await this.#allReal([...(await this.neededPaths()).needed, ...readable, ...writable])).some(holds);
  }

  /** The worktree of one of this session's agents that holds a real path. Each is named after its agent. */
  worktreeAround(path: string): string | undefined {
    const roots = path.split("/").map((name) => this.#session?.agent(name)?.state.spec.ceiling.confinedTo?.root);
    return roots.find((root) => root !== undefined && isWithin(path, root));
  }

  /** Whether a write here changes settings, profiles, hooks or `.git`. */
  async isGuarded(path: string, position: Position): Promise<boolean> {
    // A worktree, or a whole project, may itself lie in a guarded folder. Only what is guarded within it counts then.
    const own = position.ceiling.confinedTo ? await this.workspace(position) : [this.#configuration.paths.projectRoot];
    const start = own.find((folder) => isWithin(path, folder) && !hasGuardedName(basename(folder))) ?? "/";
    if (hasGuardedName(below(path, start))) return true;
    return (await this.guardedPaths()).some((place) => isWithin(path, place) && isWithin(place, start));
  }

  /** Where the settings, profiles and hooks in use really are. */
  guardedPaths(): Promise<string[]> {
    this.#guarded ??= this.#findGuarded();
    return this.#guarded;
  }

  /** What a sandbox must guard in a folder that it can write to. Nested ones are looked for once, before its first command. */
  async guardedIn(folder: string): Promise<Scan> {
    const pattern = { text: "", roots: [folder], rest: hasGuardedName, absolute: true, ignoreCase: false };
    const nested = this.#nested.get(folder) ?? this.#guardScanner.scan([pattern], [folder], ["node_modules"]);
    this.#nested.set(folder, nested);
    const { found, unfinished } = await nested;
    if (unfinished !== undefined) this.#nested.delete(folder);
    return { found: [...GUARDED_NAMES.map((name) => join(folder, name)), ...found], unfinished };
  }

  /** Whether this guarded path lies where sandboxed commands have been able to write it. */
  async cameUnguarded(path: string): Promise<boolean> {
    for (const folder of this.#nested.keys()) {
      if (isWithin(path, folder) && !(await this.guardedIn(folder)).found.includes(path)) return true;
    }
    return false;
  }

  /** Where a path lies, if its last name is not followed. */
  async ofLink(path: string): Promise<string> {
    return /\/\.{0,2}$/.test(path) ? this.real(path) : join(await this.real(dirname(path)), basename(path));
  }

  /** The real path, or the path itself if it leads nowhere, in which case nothing can use it either. */
  real(path: string): Promise<string> {
    return this.#ports.files.realPath(path).catch(() => join(path));
  }

  /** The latest ones. An ended agent is looked at once, since a batch has very many, and each of its commands asks. */
  #worktreeFolders(): string[] {
    let count = 0;
    for (const agent of this.#session?.agents() ?? []) {
      // One that runs again may be given another folder.
      const confinedTo = (++count > this.#agentsSeen || agent.active) && agent.state.spec.ceiling.confinedTo;
      if (confinedTo) for (const folder of [confinedTo.root, ...confinedTo.gitWritable]) this.#worktrees.add(folder);
    }
    this.#agentsSeen = count;
    return [...this.#worktrees].slice(-MAX_WORKTREE_FOLDERS);
  }

  #sessionWorkspace(): Promise<string[]> {
    const { paths, settings } = this.#configuration;
    this.#workspace ??= this.#allReal([paths.cwd, ...settings.permissions.additionalDirectories]);
    return this.#workspace;
  }

  #sessionReadable(): Promise<string[]> {
    this.#readable ??= this.#findReadable();
    return this.#readable;
  }

  /** A memory folder that a project has made a symlink could lead anywhere, so only the user's own is followed. */
  #memory(folder: string): string | Promise<string> {
    return isWithin(folder, this.#configuration.paths.coveyHome) ? this.real(folder) : folder;
  }

  async #findReadable(): Promise<string[]> {
    const { skills, paths } = this.#configuration;
    const own = skills.filter(({ source }) => source !== "project");
    const folders = own.flatMap(({ path, pluginRoot }) => pluginRoot ?? (path ? dirname(path) : []));
    const projects = skills.flatMap(({ source, path }) => (source === "project" && path ? dirname(path) : []));
    return [
      ...(await this.#allReal([...folders, ...(this.#session ? [this.#session.folder] : [])])),
      ...(await this.#allReal(projects)).filter((folder) => isWithin(folder, paths.projectRoot)),
    ];
  }

  #findGuarded(): Promise<string[]> {
    const { paths, profiles, rules, hooks } = this.#configuration;
    const homes = [paths.projectRoot, paths.cwd, paths.userHome];
    const clients = [paths.coveyHome, ...homes.flatMap((home) => CLIENT_FOLDERS.map((name) => join(home, name)))];
    const sources = [...rules, ...hooks].map(({ source }) => source);
    return this.#allReal([
      ...clients.flatMap((client) => LINKED_PARTS.map((part) => join(client, part))),
      ...[".git", ".git/hooks", ".mcp.json"].map((name) => join(paths.projectRoot, name)),
      ...[".config/opencode", ".config/git", ".gitconfig", ".claude.json"].map((name) => join(paths.userHome, name)),
      ...[...sources, ...profiles.flatMap(({ path }) => path ?? [])].filter((path) => path.startsWith("/")),
    ]);
  }

  async #allReal(paths: readonly string[]): Promise<string[]> {
    return [...new Set(await Promise.all([...new Set(paths)].map((path) => this.real(path))))];
  }
}

function hasGuardedName(path: string): boolean {
  return GUARDED_NAME.test(path);
}
