import { isDeepStrictEqual } from "node:util";
import { type Configuration, CoveyError, type Diagnostic, type McpServerConfig } from "@covey/contracts";
import { withoutAncestors } from "../client/ancestry.js";
import { Connection, type ConnectionOptions } from "../client/connection.js";
import { type Environment, type Limits, readLimits } from "../limits.js";

interface ServersOptions extends Pick<ConnectionOptions, "elicitFor"> {
  env: Environment;
  /** A reload brings a new one. */
  configuration(): Configuration;
  report(diagnostic: Diagnostic): void;
}

/** A session's connections, one to each configured server. */
export class Servers {
  /** A new array on each change. */
  all: readonly Connection[] = [];
  readonly limits: Limits;
  private updating: Promise<unknown> = Promise.resolve();
  /** Also those that are being replaced, or are not ready yet. */
  private readonly made = new Set<Connection>();
  private isClosed = false;

  constructor(private readonly options: ServersOptions) {
    this.limits = readLimits(options.env, options.report);
  }

  named(name: string): Connection | undefined {
    return this.all.find((connection) => connection.name === name);
  }

  /** Connects what is new, changed or down, and `restart`. A server that works is left alone, with its state. */
  update(restart?: string): Promise<void> {
    const update = this.updating.then(() => this.apply(restart));
    this.updating = update.catch(() => {});
    return update;
  }

  async close(): Promise<void> {
    this.isClosed = true;
    await Promise.all([...this.made].map((connection) => connection.close()));
  }

  private async apply(restart: string | undefined): Promise<void> {
    const wanted = withoutAncestors(this.options.configuration().mcpServers, this.options.env);
    if (restart !== undefined && !wanted.some(([name]) => name === restart)) {
      const names = wanted.map(([name]) => name).join(", ") || "none";
      throw new CoveyError(`There is no MCP server "${restart}". The servers: ${names}.`, { code: "usage" });
    }
    const kept = this.all.filter(({ name, config }) =>
      wanted.some(([other, its]) => other === name && name !== restart && isSameServer(config, its)),
    );
    // The old process may hold a port or a lock that the new one needs.
    for (const connection of this.all.filter((each) => !kept.includes(each))) {
      await connection.close();
      this.made.delete(connection);
    }
    if (this.isClosed) return;
    const all = wanted.map(([name, config]) => kept.find((each) => each.name === name) ?? this.make(name, config));
    await Promise.all(all.map((connection) => connection.open()));
    this.all = all;
  }

  private make(name: string, config: McpServerConfig): Connection {
    const { configuration, ...shared } = this.options;
    const { cwd, coveyHome } = configuration().paths;
    const workspace = (): string[] => [
      ...new Set([cwd, ...configuration().settings.permissions.additionalDirectories]),
    ];
    const connection = new Connection(name, config, { ...shared, limits: this.limits, cwd, coveyHome, workspace });
    this.made.add(connection);
    return connection;
  }
}

function isSameServer(a: McpServerConfig, b: McpServerConfig): boolean {
  const unrelated = { source: "", rootOnly: false };
  return isDeepStrictEqual({ ...a, ...unrelated }, { ...b, ...unrelated });
}
