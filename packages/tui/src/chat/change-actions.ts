// The keys that show, land, undo and discard what a child changed.
import { type AgentSummary, type ChildWorktree, codeOf, type LandingReport } from "@covey/contracts";
import { formatLanding, formatLeft, plural, withoutIds } from "@covey/internal";
import { runSessionCommand } from "../commands/session-commands.js";
import type { Option } from "../dialogs/menu.js";
import { BOLD, DIM, type Line, oneLineSpan } from "../text/line.js";
import { patchLines } from "../text/patch.js";
import { paragraph, wrap } from "../text/wrap.js";
import { changeDetails } from "../transcript/change-lines.js";
import type { Chat } from "./chat.js";

const IN_PLACE = "It has no worktree of its own: what it changed is in place already.";
const MAX_LEFT_LISTED = 20;
const NOTHING_TO_LAND: Partial<Record<ChildWorktree["state"], string>> = {
  working: "It is still at work.",
  landed: "It has landed already.",
  removed: "Its worktree has been removed.",
};

export async function showDiff(chat: Chat, child: AgentSummary): Promise<void> {
  const [worktree] = await statesOf(chat, [child]);
  const isKept = worktree && worktree.state !== "removed";
  const diff = isKept ? await chat.client.request("diff", { agentId: child.id }) : undefined;
  // With no checkpoints, the receipt still names the files.
  const inPlace = worktree
    ? undefined
    : await chat.client.request("changes", { agent: child.id }).catch(() => undefined);
  if (!worktree && !inPlace?.files.length && (child.status === "running" || !child.receipt?.files.length)) {
    chat.statusMessage = noWorktree(child);
    return;
  }
  const notes = [
    !worktree && (inPlace?.files.length ? IN_PLACE : "It has no worktree, and no checkpoint of its changes stands."),
    ...formatLeft(inPlace?.left ?? [], "Not shown", MAX_LEFT_LISTED),
    inPlace?.isCut && "The diff is cut short here.",
    diff?.patch === "" && "No file differs.",
    diff?.isCut && `The diff is cut short here. For all of it: ${chat.context.name} worktrees diff ${child.id}`,
    diff?.leftOut.length && `Left out, as ignored by git or in another repository: ${diff.leftOut.join(", ")}`,
  ];
  await chat.dialogs.show({
    title: `Changes of "${child.description}"${child.status === "running" ? ", so far" : ""}`,
    body: (width) => [
      ...changeDetails(child, worktree, width),
      ...patchLines((diff ?? inPlace)?.patch ?? "", width),
      ...notes.flatMap((note) => (note ? [[], ...wrap([oneLineSpan(note, { color: "yellow" })], width)] : [])),
    ],
  });
}

export async function landChild(chat: Chat, child: AgentSummary): Promise<void> {
  const [worktree] = await statesOf(chat, [child]);
  const obstacle = worktree ? NOTHING_TO_LAND[worktree.state] : noWorktree(child);
  if (obstacle || !worktree) chat.statusMessage = obstacle;
  else await land(chat, [worktree]);
}

/** Work that was broken off lands only one by one, and a grandchild's is its own parent's to land. */
export async function landAll(chat: Chat): Promise<void> {
  const finished = chat.sessionView.agents.filter(
    ({ depth, status, receipt }) => depth === 1 && status === "completed" && receipt?.files.length,
  );
  const worktrees = (await statesOf(chat, finished)).filter(({ state }) => !NOTHING_TO_LAND[state]);
  if (worktrees.length === 0) chat.statusMessage = "No completed child has changes to land.";
  else await land(chat, worktrees);
}

export function undoChild(chat: Chat, { id }: AgentSummary): Promise<void> {
  return runSessionCommand(chat, "undo", `${id} --confirm`);
}

export async function discardChild(chat: Chat, child: AgentSummary): Promise<void> {
  const [worktree] = await statesOf(chat, [child]);
  if (!worktree) chat.statusMessage = noWorktree(child);
  else if (worktree.state === "removed") chat.statusMessage = NOTHING_TO_LAND.removed;
  else if (worktree.state === "working") chat.statusMessage = "It is still at work. Stop it first, with x.";
  else {
    const loss =
      worktree.state === "landed" ? "What has landed stays in your files." : "What has not landed is lost for good.";
    const isSure = await chat.dialogs.choose({
      title: `Discard the worktree of "${child.description}"?`,
      body: (width) => [
        ...paragraph(`It is deleted, with its branch, its ignored files and any later edits. ${loss}`, width),
        ...changeDetails(child, worktree, width),
      ],
      options: [
        { label: "Keep it", value: false },
        { label: "Discard it", value: true },
      ],
      escape: "keep",
    });
    if (!isSure) return;
    await chat.client.request("discard", { agentId: child.id });
    chat.remark(`Discarded the worktree of "${child.description}".`);
    chat.statusMessage = "Discarded.";
  }
}

async function land(chat: Chat, worktrees: readonly ChildWorktree[]): Promise<void> {
  if (chat.landing) {
    chat.statusMessage = "A landing is under way. Wait for it, or stop it with esc.";
    return;
  }
  const terms = await confirmLanding(chat, worktrees);
  // A key pressed twice asks twice.
  if (!terms || chat.landing) return;
  // Its questions and its report appear in the conversation.
  chat.returnToInput();
  chat.main.viewport.jump("end");
  chat.landing = "Merging.";
  chat.changed();
  try {
    const report = await chat.client.request("land", { agentIds: worktrees.map(({ agentId }) => agentId), ...terms });
    showReport(chat, report);
  } catch (error) {
    if (codeOf(error) !== "stopped") throw error;
    chat.remark("The landing was stopped. Each child's change has landed whole or not at all.", "warning");
  } finally {
    chat.landing = undefined;
  }
}

async function confirmLanding(
  chat: Chat,
  worktrees: readonly ChildWorktree[],
): Promise<{ check?: string } | undefined> {
  const children = worktrees.flatMap((worktree) => {
    const child = chat.client.agent(worktree.agentId);
    return child ? { child, worktree } : [];
  });
  const usual = await chat.client.request("usualCheck", {});
  const own = children.map(({ child }) => child.receipt?.check?.command);
  const checks = [...new Set([usual, ...own])].flatMap((command) => command || []);
  const options: Option<{ check?: string } | "other">[] = [
    ...checks
      .slice(0, 3)
      .map((check) => ({ label: "Land if this passes once merged:", detail: check, value: { check } })),
    ...(usual ? [] : [{ label: "Land with no check", value: {} }]),
    { label: "Land with a check that I type", value: "other" },
  ];
  const body = (width: number): Line[] => [
    ...children.flatMap(({ child, worktree }) => [
      ...wrap([oneLineSpan(child.description, BOLD)], width),
      ...changeDetails(child, worktree, width),
    ]),
    ...paragraph("Nothing is staged or committed. A conflict goes back to its child.", width, DIM),
  ];
  const title = `Land the changes of ${plural(children.length, "child", "children")} in your files?`;
  const choice = await chat.dialogs.choose({ title, body, options, escape: "cancel" });
  if (choice !== "other") return choice;
  const check = await chat.dialogs.ask({ title: "A command that must pass on the merged result" });
  return check?.trim() ? { check } : undefined;
}

/** In two remarks, so that folding a long list of what landed cannot hide what did not. */
function showReport(chat: Chat, report: LandingReport): void {
  const check = report.check && { ...report.check, failsWithoutChanges: undefined };
  const landed = formatLanding({ landed: report.landed, left: [], check, warnings: [] });
  const rest = formatLanding({ ...report, landed: [] });
  if (landed) chat.remark(withoutIds(landed), "success");
  if (rest) chat.remark(withoutIds(rest), report.left.length > 0 ? "error" : "warning");
}

/** Read anew, since another process may have landed or pruned them. */
function statesOf({ client, sessionView }: Chat, children: readonly AgentSummary[]): Promise<ChildWorktree[]> {
  sessionView.refreshWorktrees();
  return client.request("worktrees", { agentIds: children.map(({ id }) => id) });
}

function noWorktree({ status, receipt }: AgentSummary): string {
  if (status === "running") return "It has no worktree of its own. Its changes are listed when it ends.";
  return receipt?.files.length ? IN_PLACE : "It changed nothing.";
}
