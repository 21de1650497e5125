import type {
  Access,
  Ceiling,
  Configuration,
  Confinement,
  Host,
  PermissionRule,
  Ports,
  Sandbox,
} from "@covey/contracts";
import { onlyReads, type ToolFacts } from "./acts.js";
import { knownChanges, knownPrograms, sandboxFor, searchFilter, viewsFor } from "./confinement.js";
import { type Authority, PROFILE_SOURCE, type Standing } from "./judgement/authority.js";
import { type Advice, gravest, judge, type Ruling } from "./judgement/judge.js";
import { programWalls } from "./judgement/program-walls.js";
import { resolveCall, wholeCall } from "./resolution/calls.js";
import { type Lookup, restrictedPatterns } from "./resolution/files.js";
import { Locations, type SessionFolders } from "./resolution/locations.js";
import { type CompiledRule, compileRule, followLinks } from "./rules/compile.js";
import { matchesPath } from "./rules/path-pattern.js";

export interface Assessment extends Ruling {
  /** It is a shell line that can change nothing. */
  harmless: boolean;
  /** The terms on which it runs, if it does. Rejects with the code `denied` if no sandbox could keep to the rules. */
  confinement(): Promise<Confinement>;
}

const ASSESSORS = new WeakMap<Host, Assessor>();

/** The session's assessor, made anew when its configuration is. */
export function assessorOf(host: Host): Assessor {
  const known = ASSESSORS.get(host);
  const assessor =
    known?.configuration === host.configuration ? known : new Assessor(host.configuration, host.ports, host);
  ASSESSORS.set(host, assessor);
  return assessor;
}

/** Judges calls under one configuration: looks up what they touch, and compiles each rule once for the whole tree. */
export class Assessor {
  readonly configuration: Configuration;
  readonly #ports: Pick<Ports, "files" | "shell">;
  readonly #locations: Locations;
  readonly #compiled = new Map<string, Promise<CompiledRule[]>>();
  readonly #limits = new WeakMap<Ceiling, Promise<Authority["limits"]>>();
  #settings?: Promise<Authority["rules"]>;

  constructor(configuration: Configuration, ports: Pick<Ports, "files" | "shell">, session?: SessionFolders) {
    this.configuration = configuration;
    this.#ports = ports;
    this.#locations = new Locations(configuration, ports, session);
  }

  async assess(standing: Standing, tool: ToolFacts, accesses: readonly Access[], advice?: Advice): Promise<Assessment> {
    const authority = await this.#authorityOf(standing);
    const { shell } = this.#ports;
    const lookup = this.#lookup(authority, tool);
    const calls = await Promise.all(accesses.map((access) => resolveCall(access, lookup, shell)));
    if (hasUndeclaredEffect(tool, accesses)) calls.push(wholeCall(tool));

    const rulings = calls.map((call) => judge(call, authority, advice));
    const ruling = gravest(rulings);
    const allWalls = rulings.flatMap((each) => each.walls ?? []);
    const walls = allWalls.find((each) => each !== "workspace") ?? allWalls[0];
    return {
      ...ruling,
      walls,
      suggestions: ruling.always ? [] : [...new Set(rulings.flatMap((each) => each.suggestions))],
      wider: ruling.always ? [] : [...new Set(rulings.flatMap((each) => each.wider))],
      harmless: calls.every((call) => call.shell && (walls === "read-only" || call.acts.every(onlyReads))),
      confinement: async () => ({
        canRead: searchFilter(calls, lookup),
        changes: knownChanges(calls),
        programs: knownPrograms(calls),
        sandbox: walls && (await sandboxFor({ walls, calls, asked: ruling.decision === "ask" }, lookup, shell)),
        ...(authority.viewFolder !== undefined && { views: await viewsFor(lookup) }),
      }),
    };
  }

  async deniedFiles(ceiling: Ceiling): Promise<(path: string) => boolean> {
    const standing = { ceiling, depth: 0, latitude: "default", planning: false, builds: false, grants: [] } as const;
    const authority = await this.#authorityOf(standing);
    const rules = [...authority.limits.deny, ...authority.rules.deny].filter(({ whole }) => !whole);
    const patterns = restrictedPatterns("read", this.#lookup(authority, { name: "Read" }), [], rules);
    return (path) => patterns.some((pattern) => matchesPath(pattern, path));
  }

  async programSandbox(standing: Standing): Promise<Sandbox> {
    const authority = await this.#authorityOf({ ...standing, viewFolder: undefined });
    const admitted = { walls: programWalls(authority), calls: [], asked: false };
    return sandboxFor(admitted, this.#lookup(authority, { name: "Read" }), this.#ports.shell);
  }

  #lookup(authority: Authority, tool: ToolFacts): Lookup {
    return { authority, tool, configuration: this.configuration, locations: this.#locations, files: this.#ports.files };
  }

  async #authorityOf(standing: Standing): Promise<Authority> {
    this.#settings ??= this.#compileSettings();
    let rules = await this.#settings;
    if (standing.grants.length > 0) {
      const granted = await Promise.all(
        standing.grants.map(({ rule, source }) => this.#compileText("allow", rule, source)),
      );
      rules = { ...rules, allow: [...rules.allow, ...granted.flat()] };
    }
    const limits = this.#limits.get(standing.ceiling) ?? this.#compileLimits(standing.ceiling);
    this.#limits.set(standing.ceiling, limits);
    const cwd = standing.ceiling.writes && standing.cwd && (await this.#locations.real(standing.cwd));
    return { ...standing, cwd, rules, limits: await limits, servers: this.configuration.mcpServers };
  }

  async #compileSettings(): Promise<Authority["rules"]> {
    const all = (behavior: PermissionRule["behavior"]): Promise<CompiledRule[]> =>
      Promise.all(
        this.configuration.rules.filter((rule) => rule.behavior === behavior).map((rule) => this.#compile(rule)),
      ).then((lists) => lists.flat());
    const [allow, ask, deny] = await Promise.all([all("allow"), all("ask"), all("deny")]);
    return { allow, ask, deny };
  }

  async #compileLimits(ceiling: Ceiling): Promise<Authority["limits"]> {
    const all = (behavior: "allow" | "deny", list: readonly string[]): Promise<CompiledRule[]> =>
      Promise.all(list.map((rule) => this.#compileText(behavior, rule, PROFILE_SOURCE))).then((lists) => lists.flat());
    const [deny, ...allow] = await Promise.all([
      all("deny", ceiling.deny),
      ...ceiling.allow.map((list) => all("allow", list)),
    ]);
    return { allow, deny };
  }

  #compileText(behavior: "allow" | "deny", rule: string, source: string): Promise<CompiledRule[]> {
    const key = `${behavior}\0${source}\0${rule}`;
    const compiled =
      this.#compiled.get(key) ?? this.#compile({ behavior, rule, source, base: this.configuration.paths.projectRoot });
    this.#compiled.set(key, compiled);
    return compiled;
  }

  async #compile(rule: PermissionRule): Promise<CompiledRule[]> {
    const origin = rule.source === PROFILE_SOURCE ? "profile" : "settings";
    const compiled = compileRule(rule, this.configuration.paths, origin);
    return Promise.all(compiled.map((each) => followLinks(each, this.#ports.files)));
  }
}

/** A writing tool that declares only what it reads or fetches has not said what it changes. */
function hasUndeclaredEffect(tool: ToolFacts, accesses: readonly Access[]): boolean {
  if (accesses.length === 0) return true;
  return (tool.effect ?? "write") === "write" && accesses.every(({ kind }) => kind === "read" || kind === "fetch");
}
