import { execFileSync } from "node:child_process";
import { lstatSync, readdirSync, readFileSync, readlinkSync } from "node:fs";
import type { Session } from "@covey/contracts";
import { call, type Reply } from "@covey/testing";
import { App, BYPASS } from "./app.js";
import { lines } from "./landing-site.js";
import type { Content } from "./repository.js";

export const write = (file_path: string, content: string): Reply => call("Write", { file_path, content });
export const edit = (at: number, text: string, file_path = "list.txt"): Reply[] => [
  call("Read", { file_path }),
  call("Edit", { file_path, old_string: `line ${at}\n`, new_string: `${text}\n` }),
];
/** The gate cannot tell what this changes. */
export const opaque = (script: string): string => `printf %s '${script.replaceAll("'", "'\\''")}' | sh -e`;

/** Every path under a folder with its kind, mode and bytes, but for `.git`. */
export function snapshot(root: string, name = ""): Record<string, string> {
  const path = Buffer.concat([Buffer.from(root), Buffer.from(name, "latin1")]);
  const stats = lstatSync(path);
  const mode = stats.mode.toString(8);
  if (stats.isSymbolicLink()) return { [name]: `link ${readlinkSync(path)}` };
  if (!stats.isDirectory()) return { [name]: `${mode} ${stats.isFile() ? readFileSync(path, "latin1") : ""}` };
  const names = readdirSync(path, "latin1").filter((each) => each !== ".git");
  return Object.assign({ [name]: mode }, ...names.map((each) => snapshot(root, `${name}/${each}`)));
}

export class UndoSite extends App {
  constructor(files: Record<string, Content> = {}) {
    super({ "list.txt": lines(), ...files });
  }

  sh(script: string): string {
    return execFileSync("sh", ["-ec", script], { cwd: this.cwd, env: this.env, encoding: "utf8", stdio: "pipe" });
  }

  get files(): Record<string, string> {
    return snapshot(this.cwd);
  }

  async session(options: Parameters<App["open"]>[0] = {}): Promise<Session> {
    return (await this.open({ ...BYPASS, ...options })).session;
  }
}

export function childNamed(session: Session, marker: string): string {
  return session.agents().find(({ description }) => description.endsWith(` ${marker}`))?.id ?? "";
}
