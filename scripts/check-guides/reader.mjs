import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { ROOT } from "../pack/workspace.mjs";

const END = /^(.*)␞(\d+) (.*)$/;
const PATIENCE_MS = 300_000;

/** Someone at one shell, in a new home folder that holds Covey's clone as `~/covey`. */
export class Reader {
  #home;
  #cwd;
  #shell;
  #lines;

  constructor(outsider, name, { ANTHROPIC_API_KEY, ANTHROPIC_BASE_URL }) {
    this.#home = this.#cwd = outsider.path(name);
    mkdirSync(this.#home);
    symlinkSync(ROOT, join(this.#home, "covey"));
    this.save(".gitconfig", "[user]\nname = You\nemail = you@example.com\n[init]\ndefaultBranch = main\n");
    // Of the caller's environment, only how npm reaches its registry.
    const isForNpm = ([variable]) => /^(PATH|NODE_EXTRA_CA_CERTS|npm_config_.*|(https?|no)_proxy)$/i.test(variable);
    const env = {
      npm_config_userconfig: join(homedir(), ".npmrc"),
      npm_config_cache: join(homedir(), ".npm"),
      ...Object.fromEntries(Object.entries(outsider.npmEnvironment()).filter(isForNpm)),
      npm_config_prefix: outsider.path("prefix"),
      npm_config_loglevel: "warn",
      npm_config_update_notifier: "false",
      HOME: this.#home,
      ANTHROPIC_API_KEY,
      ANTHROPIC_BASE_URL,
    };
    this.#shell = spawn("bash", ["--norc"], {
      cwd: this.#home,
      env,
      stdio: ["pipe", "pipe", "inherit"],
      detached: true,
    });
    this.#lines = createInterface({ input: this.#shell.stdout })[Symbol.asyncIterator]();
  }

  save(name, text) {
    const path = resolve(this.#cwd, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text);
  }

  /** The output has both streams, with the home folder as `/home/you`. */
  async run(command) {
    const timer = setTimeout(() => process.kill(-this.#shell.pid, "SIGKILL"), PATIENCE_MS);
    this.#shell.stdin.write(`set -o pipefail; { ${command}\n} </dev/null 2>&1; printf '␞%s %s\\n' $? "$PWD"\n`);
    const lines = [];
    try {
      for (;;) {
        const { value, done } = await this.#lines.next();
        if (done) throw new Error(`the shell ended, or took too long, at: ${[command, ...lines].join("\n")}`);
        const [, rest = value, status, cwd] = END.exec(value) ?? [];
        lines.push(rest.replaceAll(this.#home, "/home/you"));
        if (status === undefined) continue;
        this.#cwd = cwd;
        return { output: lines.join("\n"), status: Number(status) };
      }
    } finally {
      clearTimeout(timer);
    }
  }

  async leave() {
    if (this.#shell.exitCode !== null || this.#shell.signalCode !== null) return;
    this.#shell.stdin.end();
    await once(this.#shell, "exit");
  }
}
