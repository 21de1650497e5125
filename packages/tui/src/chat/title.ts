import { basename } from "node:path";
import { oneLine } from "@covey/internal";
import type { Chat } from "./chat.js";

const TASK_LENGTH = 40;

/** For the terminal's tab, where what matters is whether this one needs the person. Such as `● covey: api · fix the parser`. */
export function windowTitle(chat: Chat): string {
  const { sessionView, approvals, context, cwd } = chat;
  const first = sessionView
    .transcript(sessionView.rootId)
    .items.find((item) => item.kind === "prompt" && !/^\/\S+$/.test(item.text));
  const isWorking = sessionView.agents.some(({ status }) => status === "running");
  const mark = approvals.dialog ? "[needs you] " : isWorking ? "● " : "";
  return `${mark}${context.name}: ${basename(cwd)}${first?.kind === "prompt" ? ` · ${oneLine(first.text, TASK_LENGTH)}` : ""}`;
}
