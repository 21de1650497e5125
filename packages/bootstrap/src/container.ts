import "reflect-metadata";
import { join } from "node:path";
import type { Paths, Ports, Store } from "@covey/contracts";
import { createSqliteStore } from "@covey/store";
import { createChanges, createFiles, createShell, createWeb, createWorktrees } from "@covey/workspace";
import { container, type DependencyContainer, instanceCachingFactory } from "tsyringe";
import type { Secrets } from "./secrets.js";
import { systemClock } from "./system-clock.js";

type PortName = Exclude<keyof Ports, "changes">;
type Resolve = <Name extends PortName>(name: Name) => Ports[Name];
type Factories = { [Name in PortName]: (port: Resolve) => Ports[Name] };

export interface Assembly {
  ports: Ports;
  /** Closes the ports that were made here. Those that were given are their owner's to close. */
  dispose(): Promise<void>;
}

/**
 * Each Covey gets a child container, in which any port may be replaced, also for the ports that are built on it.
 * `store` is one that settings chose, which is closed with the rest.
 */
export function assemblePorts(given: Partial<Ports>, paths: Paths, secrets: Secrets, store?: Store): Assembly {
  const env = secrets.envWithout;
  const factories: Factories = {
    clock: () => systemClock,
    store: () => store ?? createSqliteStore({ folder: paths.coveyHome }),
    files: () => createFiles(),
    shell: (port) => createShell({ env, secrets: secrets.values, files: port("files") }),
    web: () => createWeb({ env }),
    worktrees: (port) =>
      createWorktrees({ shell: port("shell"), folder: join(paths.coveyHome, "worktrees"), userHome: paths.userHome }),
  };
  const scope = container.createChildContainer();
  const made: object[] = [];
  for (const name of Object.keys(factories) as PortName[]) {
    const make = (inner: DependencyContainer): object => {
      const port = factories[name](resolverOf(inner));
      made.push(port);
      return port;
    };
    scope.register(tokenOf(name), { useFactory: instanceCachingFactory((inner) => given[name] ?? make(inner)) });
  }

  const port = resolverOf(scope);
  return {
    ports: {
      clock: port("clock"),
      store: port("store"),
      files: port("files"),
      shell: port("shell"),
      web: port("web"),
      worktrees: port("worktrees"),
      // Covey's own looks at the disk, where replaced files may not be.
      changes: given.changes ?? (given.files ? undefined : createChanges({ env })),
    },
    // tsyringe does not dispose of what a factory made.
    async dispose() {
      await Promise.all(
        made.map((each) => ("close" in each && typeof each.close === "function" ? each.close() : undefined)),
      );
      await scope.dispose();
    },
  };
}

function tokenOf(name: PortName): symbol {
  return Symbol.for(`covey.port.${name}`);
}

function resolverOf(scope: DependencyContainer): Resolve {
  return (name) => scope.resolve(tokenOf(name));
}
