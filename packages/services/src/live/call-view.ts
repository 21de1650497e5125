// A tool call in a person's words. Tool names, ids and advice to the model stay in the log.
import { stripVTControlCharacters } from "node:util";
import {
  type ApprovalAnswer,
  type Display,
  type FileDiff,
  type ToolCall,
  type ToolInput,
  type ToolOutput,
  textOf,
  toolInputs,
} from "@covey/contracts";
import { formatCall, plural, withoutIds } from "@covey/internal";
import { hookNote } from "./reminders.js";

export type CallBody =
  /** `output` is a command's, whose end matters as much as its start. */
  | { type: "text" | "output" | "markdown"; text: string }
  | { type: "diff"; diff: FileDiff }
  /** A change whose place in the file is not known. With `isWhole`, `after` is all of the file. */
  | { type: "change"; path: string; before: string; after: string; isWhole: boolean }
  | { type: "todos"; todos: ToolInput<"TodoWrite">["todos"] };

export interface CallTitle {
  kind: "read" | "edit" | "execute" | "search" | "fetch" | "agent" | "plan" | "other";
  title: string;
  subject: string;
}

export interface CallView extends CallTitle {
  status: "running" | "done" | "partial" | "failed" | "declined";
  /** Enough to show until the person asks for the body. */
  summary?: string;
  body?: CallBody;
  /** What hooks added to the result. */
  notes?: string[];
}

export interface CallContext {
  /** Paths inside the agent's folder are shown from there. */
  cwd: string;
  /** What to call a child or a background command. */
  nameOf(id: string): string | undefined;
}

type Call = Pick<ToolCall, "name" | "input">;
type CallStep = { call: Call; output?: ToolOutput; answer?: ApprovalAnswer; display?: Display };
type Result = Pick<CallView, "summary" | "body">;

/** By tool: its kind, its title, and the field of its input that is its subject. */
const TITLES: Readonly<Record<string, [CallTitle["kind"], string, string?]>> = {
  Read: ["read", "Read", "file_path"],
  Write: ["edit", "Write", "file_path"],
  Edit: ["edit", "Edit", "file_path"],
  NotebookEdit: ["edit", "Edit", "notebook_path"],
  Glob: ["search", "Find", "pattern"],
  Grep: ["search", "Search", "pattern"],
  Bash: ["execute", "Run", "command"],
  WebFetch: ["fetch", "Fetch", "url"],
  WebSearch: ["fetch", "Search the web", "query"],
  Skill: ["other", "Use the skill", "skill"],
  TodoWrite: ["plan", "To-dos"],
  EnterPlanMode: ["plan", "Start planning"],
  ExitPlanMode: ["plan", "Plan"],
  AskUserQuestion: ["other", "Ask you"],
  Agent: ["agent", "Delegate", "description"],
  Task: ["agent", "Delegate", "description"],
  AgentSearch: ["search", "Look for an agent", "query"],
  ToolSearch: ["search", "Look for a tool", "query"],
  SendMessage: ["agent", "Message", "to"],
  RespondToCoordinator: ["agent", "Report to its parent"],
  TaskOutput: ["agent", "Check on", "task_id"],
  TaskStop: ["agent", "Stop", "task_id"],
  Workflow: ["agent", "Run a workflow", "name"],
  Land: ["edit", "Land", "agents"],
  submit_result: ["other", "Result"],
  escalate: ["other", "Ask its caller", "question"],
};

export function callTitle({ name, input }: Call, { cwd, nameOf }: CallContext): CallTitle {
  const local = (text: string): string => text.replaceAll(`${cwd}/`, "");
  if (!Object.hasOwn(TITLES, name)) {
    const [, server, tool] = /^mcp__(.+?)__(.+)$/.exec(name) ?? [];
    const named = formatCall({ type: "call", id: "", name, input }).slice(name.length + 1);
    return {
      kind: "other",
      title: tool ? `${server}: ${tool.replaceAll("_", " ")}` : name,
      subject: local(named || fieldsOf(input)),
    };
  }
  const [kind = "other", title = name, field = ""] = TITLES[name] ?? [];
  const values = [input[field] ?? []].flat().map(String);
  if (["to", "task_id", "agents"].includes(field))
    return { kind, title, subject: values.map((id) => `"${nameOf(id) ?? id}"`).join(", ") };
  const places = kind === "search" ? [input.path, input.glob].filter((each) => each && each !== cwd) : [];
  return { kind, title, subject: local(values.join(" ") + (places.length > 0 ? ` in ${places.join(", ")}` : "")) };
}

/** `answer` is the person's, if the call asked them something. `display` is its tool's, while it runs. */
export function callView(step: CallStep, context: CallContext): CallView {
  const notes = step.output ? notesOf(step.output) : [];
  return { ...resultView(step, context), ...(notes.length > 0 && { notes }) };
}

/** They are blocks of their own, after the tool's, so a file or a command that has such words is not taken for one. */
function notesOf({ content }: ToolOutput): string[] {
  return content.slice(1).flatMap((block) => (block.type === "text" && hookNote(block.text)) || []);
}

function resultView({ call, output, answer, display }: CallStep, context: CallContext): CallView {
  const title = callTitle(call, context);
  title.subject = (output?.display ?? display)?.title ?? title.subject;
  if (!output) return { ...title, status: "running" };
  if (output.isError && answer?.decision === "deny") {
    const said = answer.message ? `You declined: ${answer.message}` : "You declined.";
    // A plan that was sent back is still there to compare with the next.
    if (call.name === "ExitPlanMode")
      return {
        ...title,
        status: "declined",
        summary: said,
        body: { type: "markdown", text: `${call.input.plan}\n\n${said}` },
      };
    return { ...title, status: "declined", body: { type: "text", text: said } };
  }
  const text = output.display?.text ?? textOf(output.content).replace(REMINDERS, "").trimEnd();
  if (call.name === "Land") {
    const body = { type: "text", text: withoutIds(text) } as const;
    // A landing that left some children out is no error, and no success either.
    return { ...title, status: output.isError ? "failed" : /^Left \d/m.test(text) ? "partial" : "done", body };
  }
  const { markdown, diff } = output.display ?? {};
  if (markdown !== undefined && !diff)
    return { ...title, status: output.isError ? "failed" : "done", body: { type: "markdown", text: markdown } };
  const result = output.isError ? failure(call, output, text, context) : success(call, output, text, context, answer);
  return { ...title, status: output.isError ? "failed" : "done", ...result };
}

const REMINDERS = /\s*<system-reminder>.*?<\/system-reminder>/gs;

function failure({ name }: Call, { display }: ToolOutput, text: string, { cwd }: CallContext): Result {
  const isRefused = text.startsWith("Permission denied: ") && !text.endsWith("]");
  if (name === "Bash" && !isRefused) return { body: { type: "output", text: asPrinted(text) } };
  if (display?.text !== undefined || !(isRefused || Object.hasOwn(TITLES, name)))
    return { body: { type: "text", text } };
  // Covey's own errors say what went wrong, and then tell the model what to do.
  const [cause = text] = /^.*?\.(?= [A-Z]|\n|$)/s.exec(text) ?? [];
  return { summary: reworded(cause, cwd), body: { type: "text", text } };
}

/** An error that was written to the model, for the person. */
export function reworded(error: string, cwd: string): string {
  return error
    .replaceAll(`${cwd}/`, "")
    .replace(/\bYou have\b/, "The agent has")
    .replace("since you read", "since the agent read")
    .replace(/\bold_string\b/, "The text to replace");
}

function success(call: Call, output: ToolOutput, text: string, context: CallContext, answer?: ApprovalAnswer): Result {
  const { name, input } = call;
  const plain = (words: unknown): Result => ({ body: { type: "text", text: String(words) } });
  const folded = (summary: string): Result => ({ summary, ...plain(text.replaceAll(`${context.cwd}/`, "")) });
  const change = output.display?.diff ? ({ type: "diff", diff: output.display.diff } as const) : changeOf(call);
  if (change) return { body: change };
  switch (name) {
    case "Bash":
      if (input.run_in_background) return { summary: "in the background" };
      return text && text !== "[No output.]"
        ? { body: { type: "output", text: asPrinted(text) } }
        : { summary: "no output" };
    case "Read": {
      const lines = text.match(/^ *\d+\t/gm)?.length;
      if (output.content.some(({ type }) => type === "image")) return { summary: "an image" };
      return lines ? folded(plural(lines, "line")) : plain(text);
    }
    case "Glob":
    case "Grep": {
      // Further paragraphs tell the model how to go on.
      const [page = "", ...advice] = text.split("\n\n");
      if (/^No (files match|matches)\./.test(page)) return { summary: "nothing found" };
      const count = plural(
        page.split("\n").filter((line) => line !== "--").length,
        input.output_mode === "content" ? "line" : "file",
      );
      return folded(advice.length > 0 ? `${count}, and perhaps more` : count);
    }
    case "TodoWrite":
      return { body: { type: "todos", todos: toolInputs.TodoWrite.safeParse(input).data?.todos ?? [] } };
    case "ExitPlanMode":
      return { body: { type: "markdown", text: String(input.plan) } };
    case "AskUserQuestion": {
      const answers = Object.entries((answer?.decision === "allow" && answer.answers) || {});
      return plain(answers.map(([question, chosen]) => `${question} → ${chosen}`).join("\n") || text);
    }
    case "SendMessage":
    case "RespondToCoordinator":
      return plain(input.message);
    case "TaskOutput":
    case "TaskStop": {
      const [, printed] = /^(?:Its output|The end of its output):\n(.*)/ms.exec(text) ?? [];
      const status = /^status: (\w+)/.exec(text)?.[1] ?? "ended";
      return printed && text.startsWith("status:")
        ? { body: { type: "output", text: `${asPrinted(printed)}\n[${status}]` } }
        : { summary: status };
    }
    case "submit_result":
      return plain(JSON.stringify(input, null, 2));
    case "Skill":
    case "EnterPlanMode":
    case "AgentSearch":
    case "ToolSearch":
    case "Agent":
    case "Task":
      return {};
    default:
      if (text) return plain(text);
      return { summary: output.content.some(({ type }) => type === "image") ? "an image" : "no output" };
  }
}

/** The old and the new text of an Edit or a Write, as the call gives them. */
export function changeOf({ name, input }: { name: string; input: unknown }): CallBody | undefined {
  const edit = name === "Edit" ? toolInputs.Edit.safeParse(input).data : undefined;
  if (edit)
    return {
      type: "change",
      path: edit.file_path,
      before: edit.old_string,
      after: edit.new_string,
      isWhole: edit.old_string === "",
    };
  const write = name === "Write" ? toolInputs.Write.safeParse(input).data : undefined;
  return write && { type: "change", path: write.file_path, before: "", after: write.content, isWhole: true };
}

/** What a terminal would be left showing: no escapes, and of a line that was written over, as by a progress bar, its last state. */
export function asPrinted(output: string): string {
  const lastState = (line: string): string => line.split("\r").findLast((state) => state !== "") ?? "";
  return stripVTControlCharacters(output).split("\n").map(lastState).join("\n").trimEnd();
}

function fieldsOf(input: Call["input"]): string {
  const shown = (value: unknown): string => (typeof value === "string" ? value : JSON.stringify(value)).slice(0, 200);
  return Object.entries(input)
    .map(([name, value]) => `${name}: ${shown(value ?? null)}`)
    .join(", ");
}
