// Whatever a session was started with stays with it, unless it is replaced or dropped. A guard that is lost stops it.
import { existsSync } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import {
  type AgentRef,
  type Configuration,
  CoveyError,
  codeOf,
  type Diagnostic,
  messageOf,
  type OpenSessionOptions,
  type Paths,
  type PermissionMode,
  type SessionOptions,
} from "@covey/contracts";
import { agentName, formatDiagnostic, isWithin } from "@covey/internal";
import type { Sources } from "../configuration/load.js";
import { isFolder, realPath } from "../configuration/paths.js";
import { type Guard, lostProfileHooks, type Opening, presentGuards, TRUST } from "./guards.js";
import { addedTo, afterMove, describeEntry, isInlineJson, type Kept, listOf, nameOf, storable } from "./kept.js";
import { unseal } from "./seal.js";
import { START, type Start, type StoredSession, storedOptions } from "./stored.js";

const STRICTEST_FIRST: readonly PermissionMode[] = ["plan", "default", "acceptEdits", "auto", "bypassPermissions"];
/** A stored limit can be changed, but not removed. */
const NO_LIMIT = Number.MAX_SAFE_INTEGER;

/** One opening of a session. For a new one there is nothing stored, and it only records. */
export class Resumption {
  /** The stored options that apply now. */
  readonly kept: Kept = {};
  readonly #given: Kept;
  readonly #options: OpenSessionOptions;
  readonly #stored: StoredSession | undefined;
  readonly #paths: Paths;
  readonly #drops: string[];
  readonly #guards: Guard[];
  /** The names of all that could be dropped. */
  readonly #known = new Set<string>([TRUST, "max-turns"]);
  /** The options that were replaced or dropped, whose guards go with them. */
  readonly #released = new Set<string>();
  readonly #lost: Guard[] = [];
  readonly #warnings: string[] = [];
  readonly #record: Pick<Start, "options" | "sealed">;

  constructor(stored: StoredSession | undefined, given: Kept, options: OpenSessionOptions, paths: Paths) {
    this.#stored = stored;
    this.#given = given;
    this.#options = options;
    this.#paths = paths;
    this.#drops = [...(options.drop ?? [])];
    const { start } = stored ?? {};
    const opened = Object.entries(start?.sealed ?? {}).map(([key, text]) => [key, unseal(text, paths)]);
    this.#guards = this.#moved(start?.guards ?? []);
    for (const [key, value] of [...Object.entries(start?.options ?? {}), ...opened])
      this.#take(String(key), value === undefined ? value : this.#moved(value));
    this.#narrow("pluginDirs", (folder) => !this.#guards.some((guard) => this.#dropsFolder(guard, folder)));
    this.#record = storedOptions({ ...given, ...this.kept }, paths);
    this.#leaveOutWhatIsGone();
  }

  /** The options for core, whose log keeps the root's model, mode, role and limit on turns. */
  sessionOptions(): SessionOptions<AgentRef> {
    const { cwd, trust, mcpServers, drop, keep, like, ...options } = this.#options;
    const { type, mode, maxTurns, extras } = this.#stored?.spec ?? {};
    const agent = type === "root" ? undefined : type;
    if (this.kept.waitForLimits) options.waitForLimits ??= true;
    const isAttended = options.interactive || options.onApproval;
    const pauses = this.kept.pauseForApprovals || (this.kept.preset ?? this.#given.preset) === "blank";
    if (pauses && !isAttended) options.pauseForApprovals ??= true;
    if (this.#isDropped("max-turns")) options.maxTurns ??= NO_LIMIT;
    if (like) {
      options.agent ??= agent;
      options.maxTurns ??= maxTurns;
      options.permissionMode ??= mode;
      options.coordinator ??= extras?.coordinator === true;
    }
    if (keep !== "all") return options;
    options.agent = agent ?? options.agent;
    options.maxTurns &&= Math.min(options.maxTurns, maxTurns ?? NO_LIMIT);
    options.permissionMode &&= STRICTEST_FIRST.find((each) => each === mode || each === options.permissionMode);
    return options;
  }

  /** Throws if a guard is lost. Otherwise it tells what was kept, and gives the note that the next resume reads. */
  admit(configuration: Configuration, sources: Sources, opening: Opening): Record<string, unknown> {
    const { start } = this.#stored ?? {};
    const guards = presentGuards(configuration, sources, opening);
    const absent = this.#guards.filter(({ what }) => !guards.some((guard) => guard.what === what));
    const agent = agentName(this.sessionOptions().agent);
    // A root that takes another profile leaves the old one's hooks behind.
    const atWork = opening.agents.filter((each) =>
      each.parent ? each.active : [undefined, each.state.spec.type].includes(agent),
    );
    const ofProfiles = lostProfileHooks(atWork, configuration).filter(({ what }) => !start?.dropped.includes(what));
    const isAsBefore = start?.wasPartlyTrusted && configuration.trusted;
    const withheld = start?.needsTrust && !isAsBefore ? sources.guardsAwaitingTrust : [];
    const lost = [
      ...this.#lost,
      ...withheld.map((what): Guard => ({ name: TRUST, what, from: TRUST })),
      ...[...absent, ...ofProfiles].flatMap((guard) => {
        if (guard.from !== TRUST) return [guard];
        // What waits for trust is named above, and what the project no longer holds cannot come back with it.
        if (withheld.length > 0) return [];
        return [ofProfiles.includes(guard) ? { ...guard, name: TRUST } : { ...guard, from: undefined }];
      }),
    ];
    for (const { name } of [...lost, ...this.#guards, ...guards]) this.#known.add(name);
    const stopping = lost.filter((guard) => !guard.isHarmless && !this.#isReleased(guard));
    if (stopping.length > 0) throw refusal(stopping, configuration.diagnostics);

    this.#tell(firstOfEachPlugin(lost));
    const { cwd, projectRoot } = this.#paths;
    const next: Start = {
      cwd,
      projectRoot,
      ...this.#record,
      guards,
      needsTrust: configuration.trusted && sources.guardsNeedingTrust.length > 0,
      wasPartlyTrusted: configuration.trusted && configuration.awaitingTrust.length > 0,
      dropped: [...(start?.dropped ?? []), ...ofProfiles.map(({ what }) => what)],
    };
    return { [START.name]: JSON.parse(JSON.stringify(next)) };
  }

  /** Adds the way out to a fault that a kept option may have caused, since the person did not type it this time. */
  explain(error: unknown): unknown {
    const message = messageOf(error);
    const names = Object.keys(this.kept)
      .filter((key) => (codeOf(error) === "plugin" ? key === "pluginDirs" : this.#isNamedIn(message, key)))
      .map(nameOf);
    if (names.length === 0) return error;
    const advice = `The session was started with ${names.join(" and ")}. To go on without, add --drop ${names.join(" ")}`;
    return new CoveyError(`${message}\n${advice}`, { code: "guard", cause: error });
  }

  #isNamedIn(message: string, key: string): boolean {
    if (key !== "mcpConfigs") return key === "agents" && message.includes("--agents");
    return ["--mcp-config", ...listOf(this.kept[key])].some((text) => message.includes(text));
  }

  /** A `value` of undefined could not be decrypted. */
  #take(key: string, value: unknown): void {
    const name = nameOf(key);
    // The budget is also in the log, where only another one replaces it.
    const canDrop = key !== "settings.maxBudgetUsd";
    if (canDrop) this.#known.add(name);
    const given = this.#given[key];
    if (canDrop && this.#isDropped(name)) this.#released.add(key);
    else if (given === undefined && value === undefined)
      this.#lost.push({ name, what: `${describeEntry(key, true)}, which was stored under a key that this home lacks` });
    else if (given === undefined) this.kept[key] = value;
    else if (value === undefined || isDeepStrictEqual(value, storable({ [key]: given })[key])) return;
    else if (this.#options.keep === "all") this.kept[key] = addedTo(value, given);
    else {
      this.#released.add(key);
      const isGuard = key === "disallowedTools" || /^settings\.permissions\.(deny|ask)$/.test(key);
      const gone = listOf(value).filter((rule) => !listOf(given).includes(rule));
      if (isGuard && gone.length > 0) this.#warnings.push(`Replaced, and no longer kept: ${describeEntry(key, gone)}`);
    }
  }

  /** They stay in the record, since a disk may come back. A plugin's absence is found with the other guards'. */
  #leaveOutWhatIsGone(): void {
    this.#narrow("pluginDirs", isFolder);
    for (const folder of this.#narrow("addDirs", isFolder))
      this.#warnings.push(`It goes on without --add-dir ${folder}, which is gone.`);
    // A pipe, as from `<(…)`, was read once, and its name now means something else.
    const canRead = (path: string): boolean =>
      isInlineJson(path) || (existsSync(path) && !/^\/(dev|proc)\//.test(path));
    for (const path of this.#narrow("mcpConfigs", canRead))
      this.#lost.push({ name: nameOf("mcpConfigs"), what: `the MCP servers of ${path}, which is gone` });
  }

  /** Gives what it took out of a kept list. */
  #narrow(key: string, stays: (item: string) => boolean): string[] {
    const items = listOf(this.kept[key]);
    if (items.length > 0) this.kept[key] = items.filter(stays);
    return items.filter((item) => !stays(item));
  }

  #dropsFolder({ name, folder }: Guard, path: string): boolean {
    return this.#isDropped(name) && folder !== undefined && realPath(folder) === realPath(path);
  }

  #isDropped(name: string): boolean {
    return this.#drops.some((dropped) => isSameName(dropped, name));
  }

  #isReleased({ name, from = "", folder = "" }: Guard): boolean {
    // A folder that is given again with others was not replaced.
    if (listOf(this.#given.pluginDirs).some((path) => realPath(path) === folder)) return this.#isDropped(name);
    if (from === "agents" && this.#options.keep !== "all" && this.#given.agents !== undefined) return true;
    return this.#isDropped(name) || this.#released.has(from);
  }

  #moved<Value>(value: Value): Value {
    const { start } = this.#stored ?? {};
    const { cwd, projectRoot, userHome } = this.#paths;
    if (!start || start.cwd === cwd || isFolder(start.cwd)) return value;
    const hasProjectMoved = start.projectRoot !== start.cwd && !isFolder(start.projectRoot);
    if (hasProjectMoved) return afterMove(value, start.projectRoot, projectRoot, userHome);
    return afterMove(value, start.cwd, start.cwd === start.projectRoot ? projectRoot : cwd, userHome);
  }

  #tell(lost: readonly Guard[]): void {
    const { resume, like, onEvent } = this.#options;
    const path = `session ${(resume ?? like)?.slice(0, 8)}`;
    const say = (severity: Diagnostic["severity"], message: string): void =>
      onEvent?.({ type: "diagnostic", diagnostic: { path, severity, message } });
    const entries = Object.entries(this.kept).filter(([, value]) => !Array.isArray(value) || value.length > 0);
    const kept = [...this.#keptOfRoot(), ...entries.map(([key, value]) => describeEntry(key, value))];
    if (kept.length > 0) say("info", `Kept: ${kept.join(", ")}`);
    if (lost.length > 0) say("warning", `It goes on without ${lost.map(({ what }) => what).join("; ")}.`);
    for (const warning of this.#warnings) say("warning", warning);
    for (const name of this.#drops.filter((each) => ![...this.#known].some((known) => isSameName(each, known))))
      say("warning", `There is no "${name}" to drop. It has: ${[...this.#known].sort().join(", ")}.`);
  }

  #keptOfRoot(): string[] {
    const { type = "root", mode = "default", maxTurns = NO_LIMIT, extras } = this.#stored?.spec ?? {};
    const now = this.sessionOptions();
    const typed = this.#options;
    const stays = <Key extends keyof SessionOptions>(key: Key, stored: SessionOptions[Key]): boolean =>
      typed[key] !== stored && (now[key] ?? stored) === stored;
    return [
      mode !== "default" && stays("permissionMode", mode) && `--permission-mode ${mode}`,
      type !== "root" && typeof typed.agent !== "object" && stays("agent", type) && `--agent ${type}`,
      extras?.coordinator === true && !typed.coordinator && "--coordinator",
      maxTurns !== NO_LIMIT && stays("maxTurns", maxTurns) && `--max-turns ${maxTurns}`,
    ].filter((flag) => flag !== false);
  }
}

/** `disallowedTools` and `disallowed-tools` are one flag. */
function isSameName(a: string, b: string): boolean {
  const plain = (name: string): string => (name.includes(":") ? name : name.replaceAll("-", "").toLowerCase());
  return plain(a) === plain(b);
}

/** A plugin that is gone is named once, and not again for each of its parts. */
function firstOfEachPlugin(guards: readonly Guard[]): Guard[] {
  return guards.filter(
    ({ name }, at) => !name.startsWith("plugin:") || guards.findIndex((other) => other.name === name) === at,
  );
}

function refusal(guards: readonly Guard[], diagnostics: readonly Diagnostic[]): CoveyError {
  const lines = firstOfEachPlugin(guards).flatMap(({ what, folder, from }) => {
    if (from === TRUST) return [`  ${what} (needs trust again)`];
    if (!folder) return [`  ${what}`];
    const faults = diagnostics.filter(({ path, severity }) => severity !== "info" && isWithin(path, folder));
    const where = `from ${folder}${isFolder(folder) ? "" : ", which is gone"}`;
    return [`  ${what}, ${where}`, ...faults.map((fault) => `    ${formatDiagnostic(fault)}`)];
  });
  const names = [...new Set(guards.map(({ name }) => name))];
  const remedy = names.includes(TRUST) ? "Pass --trust, or run the trust command." : "Put that back, or give it again.";
  return new CoveyError(
    [
      "Nothing was run, since this session would go on without what it had before:",
      ...lines,
      `${remedy} To go on without it, add --drop ${names.join(" ")} (from code, the option drop).`,
    ].join("\n"),
    { code: "guard" },
  );
}
