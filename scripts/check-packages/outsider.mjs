import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { delimiter, dirname, join } from "node:path";
import { startProviderServer } from "../../packages/testing/dist/index.js";
import { withoutNpmState } from "../pack/workspace.mjs";

/** Someone with Node, npm and git, in an empty folder. */
export class Outsider {
  /** npm is told that this is the registry of the `@covey` scope, so that a request for one is seen and goes no further. */
  #registry = createServer((request, response) => {
    this.#fetched.push(decodeURIComponent(request.url));
    response.writeHead(404).end();
  });
  #fetched = [];

  static async in(folder) {
    const outsider = new Outsider(folder);
    await once(outsider.#registry.listen(0, "127.0.0.1"), "listening");
    return outsider;
  }

  constructor(folder) {
    this.folder = folder;
    mkdirSync(folder);
    mkdirSync(this.path("home"));
  }

  path(...names) {
    return join(this.folder, ...names);
  }

  write(name, content) {
    mkdirSync(dirname(this.path(name)), { recursive: true });
    writeFileSync(this.path(name), typeof content === "string" ? content : JSON.stringify(content));
  }

  /** With the caller's own npm configuration and cache. */
  npm(args, cwd = ".") {
    return this.#exec("npm", args, cwd, this.npmEnvironment());
  }

  npmEnvironment() {
    return {
      ...withoutNpmState(process.env),
      PATH: this.#searchPath(),
      "npm_config_@covey:registry": `http://127.0.0.1:${this.#registry.address().port}/`,
      npm_config_audit: "false",
      npm_config_fund: "false",
    };
  }

  /** Installs a command, which `run` then finds. */
  installGlobally(source) {
    return this.npm(["install", "--global", "--prefix", this.path("prefix"), source]);
  }

  /** With a home folder of its own and no key. */
  run(program, args, env = {}) {
    return this.#exec(program, args, ".", { PATH: this.#searchPath(), HOME: this.path("home"), ...env });
  }

  /** As `run`, with a scripted model in Anthropic's place. */
  async runScripted(program, args, script) {
    const model = await startProviderServer(script);
    try {
      const { ANTHROPIC_API_KEY, ANTHROPIC_BASE_URL } = model.env;
      const stdout = await this.run(program, args, { ANTHROPIC_API_KEY, ANTHROPIC_BASE_URL });
      assert.deepEqual(model.refused, []);
      return { stdout, model };
    } finally {
      await model.close();
    }
  }

  assertScopeNotFetched() {
    assert.equal(this.#fetched.join(", "), "", `npm asked a registry for ${this.#fetched.join(", ")}`);
  }

  close() {
    this.#registry.close().closeAllConnections();
  }

  /** Without the checkout's own programs, which `npm run` adds. */
  #searchPath() {
    const inherited = process.env.PATH.split(delimiter).filter((folder) => !folder.endsWith("node_modules/.bin"));
    return [this.path("prefix/bin"), dirname(process.execPath), ...inherited].join(delimiter);
  }

  #exec(program, args, cwd, env) {
    return new Promise((resolve, reject) => {
      execFile(program, args, { cwd: this.path(cwd), env, timeout: 900_000 }, (error, stdout) =>
        error ? reject(new Error(`${error.message}\n${stdout}`)) : resolve(stdout),
      ).stdin.end();
    });
  }
}
