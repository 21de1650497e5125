// A scratch repository and home, in which the built command runs with a clean environment.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { KEY, startModel } from "./model.mjs";

const COVEY = fileURLToPath(new URL("../../packages/cli/bin/covey.js", import.meta.url));

export class Lab {
  folder = mkdtempSync(join(tmpdir(), "covey-programs-"));
  cwd = join(this.folder, "project");
  home = join(this.folder, "home");

  /** Files whose names start with `~/` go in the home folder. */
  async open(files, answer) {
    this.model = await startModel(answer);
    const { url } = this.model;
    this.env = {
      ...{ PATH: process.env.PATH, HOME: this.home, ANTHROPIC_API_KEY: KEY, OPENAI_API_KEY: KEY, GEMINI_API_KEY: KEY },
      ...{ ANTHROPIC_BASE_URL: url, OPENAI_BASE_URL: `${url}/v1`, GOOGLE_GEMINI_BASE_URL: url },
    };
    const identity = "[user]\nname = Trial\nemail = trial@example.com\n";
    for (const [name, content] of Object.entries({ "~/.gitconfig": identity, ...files })) {
      const path = name.startsWith("~/") ? join(this.home, name.slice(2)) : join(this.cwd, name);
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, typeof content === "string" ? content : JSON.stringify(content));
    }
    for (const args of [
      ["init", "-q"],
      ["add", "-A"],
      ["commit", "-qm", "Start"],
    ])
      execFileSync("git", args, { cwd: this.cwd, env: this.env });
  }

  start(...args) {
    const child = spawn(process.execPath, [COVEY, ...args], {
      cwd: this.cwd,
      env: this.env,
      stdio: ["ignore", "pipe", "pipe"],
    });
    const ended = Promise.all([text(child.stdout), text(child.stderr), once(child, "exit")]);
    this.running = child;
    return ended.then(([stdout, stderr, [status]]) => ({ stdout, stderr, status }));
  }

  read(name) {
    return existsSync(join(this.cwd, name)) ? readFileSync(join(this.cwd, name), "utf8") : undefined;
  }

  /** The ids of the processes that work in its folders. */
  processes() {
    return readdirSync("/proc").filter((id) => {
      try {
        return readlinkSync(`/proc/${id}/cwd`).startsWith(this.folder);
      } catch {
        return false;
      }
    });
  }

  close() {
    this.running?.kill("SIGKILL");
    this.model?.close();
    if (process.env.KEEP) console.log(`kept ${this.folder}`);
    else rmSync(this.folder, { recursive: true, force: true, maxRetries: 5 });
  }
}
