import { join, resolve } from "node:path";
import { CoveyError, defineTool, type ToolContext, z } from "@covey/contracts";
import { type FileChange, parseDiff } from "./diff.js";
import { noteShown } from "./shown-lines.js";

const MAX_SHOWN_CHARS = 60_000;
const MAX_GIT_BYTES = 20_000_000;
const MAX_NEW_FILES = 100;

// Git's configuration can change the form of its output, or hand a diff to another program. These flags overrule it.
const SETTINGS = ["core.fsmonitor", "core.quotePath", "diff.suppressBlankEmpty"].flatMap((key) => [
  "-c",
  `${key}=false`,
]);
const GIT = ["git", "--no-optional-locks", "--literal-pathspecs", ...SETTINGS];
const DIFF = ["diff", "--no-ext-diff", "--no-textconv", "--no-color", "--no-prefix", "--no-renames"];

export const showChanges = defineTool({
  name: "ShowChanges",
  description: "Shows how the working folder differs from a git revision, new files included, with line numbers.",
  input: z.object({
    base: z
      .string()
      .regex(/^[^-\s]\S*$/, "must be a revision, such as main")
      .default("HEAD")
      .describe("A branch, tag or commit"),
    path: z.string().min(1).default(".").describe("A file or folder to keep to"),
  }),
  effect: "read",
  access: ({ path }, { agent }) => [{ kind: "read", path: resolve(agent.state.spec.cwd, path) }],
  async run({ base, path }, context) {
    const changes = parseDiff(await git([...DIFF, "--relative", "--merge-base", base, "--", path], context));
    const untracked = (await git(["ls-files", "-z", "--others", "--exclude-standard", "--", path], context))
      .split("\0")
      .filter(Boolean);
    for (const file of untracked.slice(0, MAX_NEW_FILES)) {
      changes.push(...parseDiff(await git([...DIFF, "--no-index", "--", "/dev/null", file], context)));
    }

    const parts: string[] = [];
    let room = MAX_SHOWN_CHARS;
    for (const change of changes) {
      if (!(await mayRead(change.path, context))) continue;
      const text = numbered(change);
      // A file that is asked for by itself is never left out.
      if (text.length > room && changes.length > 1) parts.push(`${change.path}: left out for length.`);
      else {
        room -= text.length;
        parts.push(text);
        await noteShown(context.agent, change);
      }
    }
    if (untracked.length > MAX_NEW_FILES)
      parts.push(`${untracked.length - MAX_NEW_FILES} more new files are left out.`);
    return parts.join("\n\n") || `Nothing has changed since ${base}.`;
  },
});

async function git(args: string[], { agent, host, signal, confinement }: ToolContext): Promise<string> {
  const { exitCode, stdout, stderr, truncated } = await host.ports.shell.run({
    command: [...GIT, ...args],
    cwd: agent.state.spec.cwd,
    owner: agent.id,
    sandbox: confinement.sandbox,
    maxOutputBytes: MAX_GIT_BYTES,
    signal,
  });
  // With --no-index, 1 means that there are differences.
  const failed = exitCode !== 0 && !(exitCode === 1 && args.includes("--no-index"));
  if (failed) throw new CoveyError(`git failed: ${stderr.trim().split("\n")[0]}`);
  if (truncated) throw new CoveyError("The change is too large. Ask for one folder at a time.");
  return stdout;
}

/** The gate allowed the folder, but a rule may deny a file in it. */
async function mayRead(path: string, { agent, host, confinement }: ToolContext): Promise<boolean> {
  return confinement.canRead?.(await host.ports.files.realPath(join(agent.state.spec.cwd, path))) ?? true;
}

function numbered({ path, lines }: FileChange): string {
  return [path, ...lines.map(({ number = "", text }) => `${String(number).padStart(5)} ${text}`)].join("\n");
}
