// Git for a checkout that many children ask the same small things of. Each answer is the one that `ShellGit` would give,
// and that is asked whenever there is none.
import { randomUUID } from "node:crypto";
import { rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Shell } from "@covey/contracts";
import { digest } from "@covey/internal";
import { IDENTITY, QUOTED, quote, type RefChange, ShellGit } from "@covey/internal/git";
import { OBJECT_ID, textOf } from "@covey/internal/git-refs";
import { scratchPrefix } from "@covey/internal/temporary";
import { orNothing } from "../files/real-path.js";
import { residentsOf } from "./residents.js";

/** These need no quoting, and mean the same to every command. */
const PLAIN_NAME = /^\w[\w./-]*(\^\{\w+\})*$/;
/** Options that read no file. For the others attributes say what is binary, and a git that stays remembers those. */
const COMPARES_IDS = /^(-r|-z|--raw|--no-\w+|--ignore-submodules=none)$/;
const MAX_FILTER_NAMES = 100;
/** No output holds it by chance. */
const END = `end-${randomUUID()}`;

type Folders = Record<"root" | "repository" | "gitFolder", string>;

export class ResidentGit extends ShellGit {
  readonly #folders: Folders;
  /** Another repository may take this one's path. */
  readonly #inode: number;

  constructor(shell: Shell, folders: Folders) {
    super(shell, { cwd: folders.root });
    this.#folders = folders;
    this.#inode = statSync(folders.gitFolder).ino;
  }

  override async resolve(name: string): Promise<string | undefined> {
    // `rev-parse` gives a whole id back without a look.
    return (!OBJECT_ID.test(name) && (await this.#find(name))?.id) || super.resolve(name);
  }

  override async commit(tree: string, parent: string | undefined, message: string): Promise<string> {
    const [own, before] = await Promise.all([this.#find(tree), parent === undefined ? undefined : this.#find(parent)]);
    if (own?.type !== "tree" || before?.type !== "commit" || !/^[^\0]+$/.test(message))
      return super.commit(tree, parent, message);
    const signature = `${IDENTITY.name} <${IDENTITY.email}> ${gitTime(new Date())}`;
    const head = `tree ${own.id}\nparent ${before.id}\nauthor ${signature}\ncommitter ${signature}\n`;
    const path = scratchPrefix() + randomUUID();
    try {
      writeFileSync(path, `${head}\n${message.replace(/\n?$/, "\n")}`, { flag: "wx", mode: 0o600 });
      const args = ["hash-object", "-w", "-t", "commit", "--no-filters", "--stdin-paths"];
      return (await this.#ask(args, `${quote(path)}\n`, "\n")) ?? (await super.commit(tree, parent, message));
    } finally {
      rmSync(path, { force: true });
    }
  }

  override async diff(options: readonly string[], from: string, to: string): Promise<string> {
    if (!options.every((option) => COMPARES_IDS.test(option))) return super.diff(options, from, to);
    const trees = await Promise.all([from, to].map((name) => this.#find(`${name}^{tree}`)));
    const line = `${trees.map((tree) => tree?.id).join(" ")}\n`;
    // It repeats each line, and says nothing at all about trees that it cannot read.
    const args = [...QUOTED, "diff-tree", ...options, "--stdin"];
    const answer = trees.every(Boolean) ? await this.#ask(args, `${line}${END}\n`, `${END}\n`) : undefined;
    return answer?.startsWith(line) ? answer.slice(line.length).replace(/\n$/, "") : super.diff(options, from, to);
  }

  override async setRef(ref: string, id: string, change: RefChange = {}): Promise<void> {
    const args = ["update-ref", ...(change.message ? ["-m", change.message] : []), "--stdin"];
    const question = `start\n${change.isNew ? "create" : "update"} ${ref} ${id}\ncommit\n`;
    const answer =
      PLAIN_NAME.test(ref) && OBJECT_ID.test(id) ? await this.#ask(args, question, "commit: ok\n") : undefined;
    if (answer === undefined) await super.setRef(ref, id, change);
  }

  override async filtersOf(names: readonly string[]): Promise<string> {
    if (names.length > MAX_FILTER_NAMES) return super.filtersOf(names);
    const question = [...names.map(quote), END, ""].join("\n");
    const args = [...QUOTED, "check-attr", "--stdin", "filter", END];
    const answer = await this.#ask(args, question, `${END}: ${END}: unspecified\n`, this.#attributesFor(names));
    const lines = answer?.split("\n").filter((line) => line !== "" && !line.includes(END));
    return lines?.join("\n") ?? super.filtersOf(names);
  }

  /** Git remembers the attributes that it has read, so one process serves only while they are the same. */
  #attributesFor(names: readonly string[]): string {
    const { root, repository, gitFolder } = this.#folders;
    // A set visits what is added to it on the way.
    const folders = new Set(names.map(dirname));
    for (const folder of folders) folders.add(dirname(folder));
    const paths = [...folders].map((folder) => join(root, folder, ".gitattributes"));
    const texts = [...paths, join(repository, "info/attributes")].map((path) => [path, textOf(path)]);
    // It reads from the index those that the folder lacks.
    const index = orNothing(() => statSync(join(gitFolder, "index")));
    return digest(
      [index?.ino, index?.ctimeMs],
      texts.filter(([, text]) => text),
    );
  }

  /** Undefined also if there is no such object. */
  async #find(name: string): Promise<{ id: string; type: string } | undefined> {
    const answer = PLAIN_NAME.test(name)
      ? await this.#ask(["cat-file", "--batch-check"], `${name}\n`, "\n")
      : undefined;
    const [, id, type] = /^([\da-f]+) (\w+) \d+$/.exec(answer ?? "") ?? [];
    return id && type ? { id, type } : undefined;
  }

  #ask(args: readonly string[], question: string, end: string, state = ""): Promise<string | undefined> {
    const key = [this.#folders.root, this.#inode, state, ...args].join("\0");
    return residentsOf(this.shell).ask(key, () => this.commandFor(args), question, end);
  }
}

function gitTime(date: Date): string {
  return `${Math.floor(date.getTime() / 1000)} ${/GMT([+-]\d{4})/.exec(date.toString())?.[1] ?? "+0000"}`;
}
