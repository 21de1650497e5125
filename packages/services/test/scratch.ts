// A home folder, a project and a loopback npm registry of the present test's own.
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { gzipSync } from "node:zlib";
import { Header } from "tar";
import { onTestFinished } from "vitest";
import { type InstallContext, listInstalledPlugins, type PluginChange, updatePlugins } from "../src/index.js";

/** By path: text, bytes, or a value to be saved as JSON. */
export type Files = Record<string, string | Uint8Array | object>;

const bytesOf = (content: Files[string]): Buffer =>
  Buffer.from(typeof content === "string" || content instanceof Uint8Array ? content : JSON.stringify(content));

export class Scratch implements InstallContext {
  readonly root = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "covey-services-")));
  readonly home = this.path("home/.covey");
  readonly paths = {
    cwd: this.path("repo"),
    projectRoot: this.path("repo"),
    userHome: this.path("home"),
    coveyHome: this.home,
  };
  readonly env: Record<string, string> = {
    PATH: [dirname(process.execPath), process.env.PATH].join(delimiter),
    HOME: this.paths.userHome,
    GIT_CONFIG_NOSYSTEM: "1",
  };

  path(name: string): string {
    return join(this.root, name);
  }

  has(name: string): boolean {
    return fs.existsSync(this.path(name));
  }

  read(name: string): string {
    return fs.readFileSync(this.path(name), "utf8");
  }

  write(files: Files, folder = "."): string {
    for (const [name, content] of Object.entries(files)) {
      const path = this.path(join(folder, name));
      fs.mkdirSync(dirname(path), { recursive: true });
      fs.writeFileSync(path, bytesOf(content), { mode: String(content).startsWith("#!") ? 0o755 : 0o644 });
    }
    return this.path(folder);
  }

  link(name: string, target: string): void {
    fs.mkdirSync(dirname(this.path(name)), { recursive: true });
    fs.symlinkSync(target, this.path(name));
  }

  git(folder: string, ...args: string[]): string {
    const identity = ["-c", "user.name=test", "-c", "user.email=test@example.com"];
    return execFileSync("git", [...identity, ...args], {
      cwd: this.path(folder),
      env: this.env,
      encoding: "utf8",
    }).trim();
  }

  /** Commits these files to the repository in `folder`, made if need be, and gives the commit. */
  commit(folder: string, files: Files): string {
    this.write(files, folder);
    if (!this.has(`${folder}/.git`)) this.git(folder, "init", "-q", "-b", "main");
    this.git(folder, "add", "-A");
    this.git(folder, "commit", "-qm", "change");
    return this.git(folder, "rev-parse", "HEAD");
  }

  /** Each installed plugin as `name version`. */
  async installed(): Promise<string[]> {
    return (await listInstalledPlugins(this.home)).plugins.map(({ name, version }) => `${name} ${version}`);
  }

  /** Updates one plugin, and throws if that fails. */
  async update(name: string): Promise<PluginChange> {
    const { value } = await updatePlugins(this, name).next();
    if (value.status === "failed") throw new Error(value.error);
    return value;
  }

  /** Starts the registry that npm then uses. `publish` gives the address of the tarball. */
  async registry(): Promise<{
    url: string;
    publish(manifest: { name: string; version: string } & Record<string, unknown>, files?: Files): string;
  }> {
    const served = new Map<string, Buffer>();
    const versions: Record<string, Record<string, object>> = {};
    const server = createServer((request, response) => {
      const body = served.get(decodeURIComponent(request.url ?? "").slice(1));
      response.writeHead(body ? 200 : 404).end(body ?? "{}");
    }).listen(0, "127.0.0.1");
    await once(server, "listening");
    onTestFinished(() => void server.close());
    const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
    this.env.npm_config_registry = url;
    return {
      url,
      publish(manifest, files = {}) {
        const { name, version } = manifest;
        const file = `${name}-${version}.tgz`;
        const entries = Object.entries({ "package.json": manifest, ...files });
        served.set(file, tarball(entries.map(([path, content]) => ({ path: `package/${path}`, content }))));
        versions[name] = { ...versions[name], [version]: { ...manifest, dist: { tarball: `${url}/${file}` } } };
        served.set(name, bytesOf({ name, "dist-tags": { latest: version }, versions: versions[name] }));
        return `${url}/${file}`;
      },
    };
  }
}

export function scratch(files: Files = {}): Scratch {
  const made = new Scratch();
  onTestFinished(() => fs.rmSync(made.root, { recursive: true, force: true }));
  made.write({ "home/.keep": "", "repo/.keep": "", ...files });
  return made;
}

/** Built by hand, so that it can hold entries that no archiver would write. */
export function tarball(
  entries: { path: string; content?: Files[string]; type?: "SymbolicLink" | "Link"; linkpath?: string }[],
): Buffer {
  const blocks = entries.flatMap(({ content = "", type = "File", ...entry }) => {
    const [body, header] = [bytesOf(content), Buffer.alloc(512)];
    new Header({ ...entry, type, size: body.length, mode: 0o644, mtime: new Date(0) }).encode(header);
    return [header, body, Buffer.alloc(-body.length & 511)];
  });
  return gzipSync(Buffer.concat([...blocks, Buffer.alloc(1024)]));
}

export function profile(name: string, fields = ""): string {
  return `---\nname: ${name}\ndescription: The ${name} agent\n${fields}\n---\nYou are ${name}.\n`;
}

export function plugin(name: string, version = "1.0.0", manifest: object = {}): Files {
  return { ".claude-plugin/plugin.json": { name, version, ...manifest }, "agents/helper.md": profile("helper") };
}
