import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import type { Configuration } from "@covey/contracts";
import { onTestFinished } from "vitest";
import { type LoadOptions, loadConfiguration } from "../src/configuration/index.js";

type Content = string | Uint8Array | object;

/** A home folder and a repository, for one test. A name that starts with `~/` lies in the home folder. */
export class Site {
  readonly #root = realpathSync(mkdtempSync(join(tmpdir(), "covey-site-")));
  readonly cwd = join(this.#root, "repo");
  readonly env: Record<string, string> = { HOME: join(this.#root, "home") };

  constructor(files: Record<string, Content> = {}) {
    onTestFinished(() => rmSync(this.#root, { recursive: true, force: true }));
    for (const [name, content] of Object.entries({ ".git/HEAD": "", "~/.profile": "", ...files }))
      this.write(name, content);
  }

  path(name: string): string {
    return name.startsWith("~/") ? join(this.#root, "home", name.slice(2)) : join(this.cwd, name);
  }

  read(name: string): string {
    return readFileSync(this.path(name), "utf8");
  }

  write(name: string, content: Content): void {
    mkdirSync(dirname(this.path(name)), { recursive: true });
    writeFileSync(
      this.path(name),
      typeof content === "string" || content instanceof Uint8Array ? content : JSON.stringify(content),
    );
  }

  link(name: string, target: string): void {
    mkdirSync(dirname(this.path(name)), { recursive: true });
    symlinkSync(this.path(target), this.path(name));
  }

  async load(options: Partial<LoadOptions> = {}): Promise<Configuration> {
    return (await loadConfiguration({ cwd: this.cwd, env: this.env, builtIns: [], ...options })).configuration;
  }
}

export function profile(name: string, fields = ""): string {
  return `---\nname: ${name}\ndescription: The ${name} agent\n${fields}\n---\nYou are ${name}.\n`;
}

export function hook(command: string): object {
  return { SessionStart: [{ hooks: [{ type: "command", command }] }] };
}
