// Lands on a branch, with one commit for each change. No checkout is touched, and no hook runs.
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { CoveyError, type LandingStep, type Shell } from "@covey/contracts";
import { LANDING_REFLOG } from "@covey/internal";
import type { Git } from "@covey/internal/git";
import { z } from "zod";
import { unlessMissing } from "../files/real-path.js";
import type { Site } from "./access.js";
import { type Ledger, type Receipt, readJson, receiptSchema, writeJson } from "./ledger.js";
import type { Target, Written } from "./target.js";

const planSchema = z.object({ tip: z.string(), receipts: z.array(receiptSchema) });

export class BranchTarget implements Target {
  readonly #site: Site;
  readonly #git: Git;
  readonly #shell: Shell;
  readonly #branch: string;
  readonly #ref: string;
  readonly #plan: string;
  readonly #ledger: Ledger;
  /** Where the branch was, if it existed, and the commit that the first new one follows. */
  #was: string | undefined;
  #parent: string | undefined;

  constructor(site: Site, shell: Shell, branch: string, folder: string, ledger: Ledger) {
    this.#site = site;
    this.#git = site.git;
    this.#shell = shell;
    this.#branch = branch;
    this.#ref = `refs/heads/${branch}`;
    this.#plan = join(folder, "plan.json");
    this.#ledger = ledger;
  }

  async recover(): Promise<void> {
    const plan = readJson(this.#plan, planSchema);
    if (!plan) return;
    const lock = join(this.#site.repository, `${this.#ref}.lock`);
    const locked = unlessMissing(() => readFileSync(lock, "utf8"))?.trim();
    if (locked === "" || locked === plan.tip) rmSync(lock, { force: true });
    if (await this.#contains(plan.tip)) await this.#ledger.record(plan.receipts);
    rmSync(this.#plan);
  }

  holds({ commit }: Receipt): Promise<boolean> {
    return commit ? this.#contains(commit) : Promise.resolve(false);
  }

  async read(): Promise<string> {
    const git = this.#git;
    await this.#assertUsable();
    this.#was = await git.resolve(this.#ref);
    this.#parent = this.#was ?? (await git.resolve("HEAD"));
    return (
      this.#parent ?? git.commit(await git.run("hash-object", "-w", "-t", "tree", "/dev/null"), undefined, "Nothing")
    );
  }

  async obstacle(): Promise<undefined> {
    return undefined;
  }

  async write(steps: readonly LandingStep[], receipts: Receipt[]): Promise<Written | undefined> {
    const git = this.#git;
    const { commits, warnings } = await this.#commitEach(steps);
    const tip = commits.at(-1) ?? "";
    await this.#assertUsable();
    await writeJson(this.#plan, {
      tip,
      receipts: receipts.map((each, index) => ({ ...each, commit: commits[index] })),
    });
    const update = ["update-ref", "-m", LANDING_REFLOG, this.#ref, tip, this.#was ?? ""];
    const result = await git.attempt(...update);
    if (result.exitCode === 0) return this.recover().then(() => ({ tip, commits, warnings }));
    rmSync(this.#plan);
    if ((await git.resolve(this.#ref)) !== this.#was) return undefined;
    throw git.failure(update, result);
  }

  /** A step that changes nothing gets the commit before it. */
  async #commitEach(steps: readonly LandingStep[]): Promise<Pick<Written, "commits" | "warnings">> {
    const git = this.#git.with({ variables: await this.#identity() });
    let signs = (await git.ask("config", "--type=bool", "commit.gpgSign")) === "true";
    let parent = this.#parent;
    let last = parent && (await git.resolve(`${parent}^{tree}`));
    const [commits, warnings]: [string[], string[]] = [[], []];
    for (const { tree, message } of steps) {
      const commit = ["commit-tree", ...(parent ? ["-p", parent] : []), tree];
      const writer = git.with({ input: `${message.replaceAll("\0", "")}\n` });
      const signed = signs && tree !== last ? await writer.attempt(...commit, "--gpg-sign") : undefined;
      if (signed && signed.exitCode !== 0) {
        signs = false;
        warnings.push(`The commits on ${this.#branch} are not signed, since signing failed: ${signed.stderr.trim()}`);
      }
      if (signed?.exitCode === 0) parent = signed.stdout.trim();
      else if (tree !== last) parent = await writer.run(...commit, "--no-gpg-sign");
      commits.push(parent ?? "");
      last = tree;
    }
    return { commits, warnings };
  }

  /** The person's, where they have set one. Covey's own git always has Covey's, so it cannot be asked. */
  async #identity(): Promise<Record<string, string>> {
    const variables: Record<string, string> = {};
    for (const role of ["GIT_AUTHOR", "GIT_COMMITTER"]) {
      const command = ["git", "-c", "user.useConfigOnly=true", "var", `${role}_IDENT`];
      const { stdout } = await this.#shell.run({ command, cwd: this.#site.root, owner: "worktrees" });
      const [, name, email] = /^(.+) <(.*)> /.exec(stdout) ?? [];
      if (name && email) Object.assign(variables, { [`${role}_NAME`]: name, [`${role}_EMAIL`]: email });
    }
    return variables;
  }

  async #assertUsable(): Promise<void> {
    const git = this.#git;
    const branch = this.#branch;
    const refuse = (why: string): CoveyError => new CoveyError(why, { code: "usage" });
    const named = await git.attempt("check-ref-format", "--branch", branch);
    if (named.stdout !== `${branch}\n`) throw refuse(`${JSON.stringify(branch)} cannot be the name of a branch.`);
    const format = "--format=%(refname)%00%(symref)%00%(worktreepath)%00";
    const fields = (await git.run("for-each-ref", format, `refs/heads/${branch.split("/")[0]}`)).split(/\0\n?/);
    for (let index = 0; index + 2 < fields.length; index += 3) {
      const [ref = "", leadsTo, place] = fields.slice(index, index + 3);
      if (ref.startsWith(`${this.#ref}/`) || this.#ref.startsWith(`${ref}/`))
        throw refuse(`Git cannot have a branch ${branch} beside ${ref.slice("refs/heads/".length)}.`);
      if (ref === this.#ref && leadsTo) throw refuse(`${branch} is another name for ${leadsTo}. Name that one.`);
      if (ref === this.#ref && place) throw refuse(checkedOut(branch, place));
    }
    // A branch with no commit yet is not listed.
    if ((await git.ask("symbolic-ref", "--quiet", "HEAD")) === this.#ref)
      throw refuse(checkedOut(branch, this.#site.root));
  }

  async #contains(commit: string): Promise<boolean> {
    return (await this.#git.attempt("merge-base", "--is-ancestor", commit, this.#ref)).exitCode === 0;
  }
}

function checkedOut(branch: string, place: string): string {
  return `${branch} is checked out in ${place}, and moving it would leave those files behind. Name another branch, or land in the files.`;
}
