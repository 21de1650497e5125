// Children whose work is a shell script, for tests of landing that need no model.
import { execFileSync } from "node:child_process";
import type { LandingReport, Worktree } from "@covey/contracts";
import { LANDING, type LandingRequest } from "@covey/contracts";
import { createCovey } from "../src/index.js";
import { type Content, MODELS, Repository } from "./repository.js";

export const lines = (changes: Record<number, string> = {}, end = "\n"): string =>
  Array.from({ length: 30 }, (_, index) => `${changes[index] ?? `line ${index}`}${end}`).join("");
/** A command that works with any `sed`. */
export const setLine = (at: number, text: string, file = "list.txt"): string =>
  `sed '${at + 1}s/line [0-9]*/${text}/' ${file} > ${file}.new && cat ${file}.new > ${file} && rm ${file}.new`;

export function gitState(repository: Repository): string {
  const commands = [
    ["rev-parse", "HEAD"],
    ["symbolic-ref", "HEAD"],
    ["ls-files", "-s", "-v"],
    ["stash", "list"],
  ];
  return commands.map((args) => repository.git(...args)).join("");
}

export class LandingSite extends Repository {
  readonly #worktrees = new Map<string, Worktree>();

  constructor(files: Record<string, Content> = {}) {
    super({ "list.txt": lines(), ...files });
  }

  worktree(id: string): Worktree {
    const worktree = this.#worktrees.get(id);
    if (!worktree) throw new Error(`No child ${id} has run.`);
    return worktree;
  }

  sh(script: string, cwd = this.cwd): string {
    return execFileSync("sh", ["-ec", script], { cwd, env: this.env, encoding: "utf8", stdio: "pipe" });
  }

  /** A Covey of its own, as a new process would have. With no sandbox, a check needs the allow rule. */
  async covey() {
    const covey = await createCovey({ cwd: this.cwd, env: this.env, allowedTools: ["Bash"] });
    this.onDispose(() => covey.close());
    return covey;
  }

  /** Runs each script in the worktree of that name, as a child that then ends. */
  async children(scripts: Record<string, string>): Promise<void> {
    const { worktrees } = (await this.covey()).ports;
    for (const [id, script] of Object.entries(scripts)) {
      const worktree = await worktrees.create(id, this.cwd);
      this.#worktrees.set(id, worktree);
      this.sh(script, worktree.path);
      await worktrees.commit?.(worktree, { message: id });
    }
  }

  async land(children: string[], request: Partial<LandingRequest> = {}): Promise<LandingReport> {
    const session = await (await this.covey()).openSession({ model: MODELS.anthropic });
    const report = await session.use(LANDING)?.land({ children, approved: true, ...request });
    if (!report) throw new Error("No plugin provides landing.");
    return report;
  }

  /** The state of each, in order. */
  async states(children: string[], request?: Partial<LandingRequest>): Promise<string[]> {
    const { landed, left } = await this.land(children, request);
    return children.map((id) => [...landed, ...left].find((row) => row.id === id)?.state ?? "missing");
  }
}
