import {
  type CommandResult,
  CoveyError,
  type MethodResult,
  type Session,
  type UndoOptions,
  type UndoReport,
} from "@covey/contracts";
import { formatLeft, formatUndo, plural } from "@covey/internal";
import type { CommandContext } from "./command.js";

const MAX_PATCH_CHARS = 1_000_000;
const MAX_LISTED = 20;

export async function changesOf(session: Session, agent: string | undefined): Promise<MethodResult<"changes">> {
  const { patch: bytes, ...rest } = await session.diff({ agent });
  const patch = new TextDecoder().decode(bytes);
  const isCut = patch.length > MAX_PATCH_CHARS;
  return { ...rest, patch: isCut ? patch.slice(0, MAX_PATCH_CHARS).toWellFormed() : patch, isCut };
}

export async function diff({ session }: CommandContext, agent: string): Promise<CommandResult> {
  const { files, patch, isCut, left, warnings } = await changesOf(session, agent || undefined);
  const notes = [...formatLeft(left, "Not shown", MAX_LISTED), ...warnings];
  if (files.length + left.length === 0) return { kind: "nothing", text: ["No changes stand.", ...notes].join(" ") };
  if (isCut) notes.push(`The diff is cut short here. For all of it: covey sessions diff ${session.id}`);
  const title = `Changes of ${agent || "this session"}: ${plural(files.length, "file")}`;
  return { kind: "report", title, patch, text: notes.join("\n") };
}

export function undo({ session }: CommandContext, typed: string): Promise<CommandResult> {
  const { flags, words } = parse(typed, ["--dry-run", "--unattributed", "--confirm", "--yes"]);
  const options = { agent: words.join(" ") || undefined, unattributed: flags.has("--unattributed") };
  return carryOut("undo", typed, flags, async (dryRun) => named(await session.undo({ ...options, dryRun }), session));
}

export function redo({ session }: CommandContext, typed: string): Promise<CommandResult> {
  const { flags, words } = parse(typed, ["--dry-run", "--confirm", "--yes"]);
  if (words.length > 0) throw new CoveyError("/redo brings back the last undo, and takes no name.", { code: "usage" });
  return carryOut("redo", typed, flags, async (dryRun) => named(await session.redo({ dryRun }), session));
}

/** A front end shows no ids, so children go by their descriptions, as in its tree. */
function named(report: UndoReport, session: Session): UndoReport {
  const nameOf = (id: string): string => {
    const agent = session.agent(id);
    if (!agent) return id;
    return agent.parentId ? `agent "${agent.description}"` : "the main agent";
  };
  const [first = ""] = report.subject.split(" ");
  return {
    ...report,
    subject: session.agent(first) ? nameOf(first) : report.subject,
    stopped: report.stopped.map(nameOf),
    landings: report.landings.map(nameOf),
  };
}

/** It can be taken back, so it asks first only if it would stop something, or with `--confirm`. */
async function carryOut(
  action: "undo" | "redo",
  typed: string,
  flags: ReadonlySet<string>,
  run: (dryRun: UndoOptions["dryRun"]) => ReturnType<Session["undo"]>,
): Promise<CommandResult> {
  const title = action === "undo" ? "Undo" : "Redo";
  if (!flags.has("--yes") || flags.has("--dry-run")) {
    const preview = await run(true);
    const text = formatUndo(preview, action, MAX_LISTED);
    if (flags.has("--dry-run")) return { kind: "report", title, text };
    if (preview.stopped.length > 0 || (flags.has("--confirm") && preview.status === "ready")) {
      const options = [
        { label: "Leave the files as they are", value: "" },
        { label: title, value: `${typed} --yes` },
      ];
      return { kind: "choice", title: `${title} these changes?`, text, options };
    }
  }
  const report = await run(false);
  const text = formatUndo(report, action, MAX_LISTED);
  if (report.status === "conflict") throw new CoveyError(text, { code: "conflict" });
  if (report.status === "done") return { kind: "done", text };
  return report.left.length > 0
    ? { kind: "report", title, text }
    : { kind: "nothing", text: text.replaceAll("\n", " ") };
}

export function parse(typed: string, known: readonly string[]): { flags: Set<string>; words: string[] } {
  const all = typed.split(/\s+/).filter(Boolean);
  const flags = all.filter((word) => word.startsWith("--"));
  const unknown = flags.find((flag) => !known.includes(flag));
  if (unknown) throw new CoveyError(`There is no ${unknown} here. Use ${known.join(", ")}.`, { code: "usage" });
  return { flags: new Set(flags), words: all.filter((word) => !word.startsWith("--")) };
}
