import { relative, resolve } from "node:path";
import {
  type ApprovalAnswer,
  type ApprovalRequest,
  type ApprovalSubject,
  decodeText,
  type Files,
  type SessionClient,
} from "@covey/contracts";
import { isWithin, plural } from "@covey/internal";
import type { Dialogs } from "../dialogs/dialogs.js";
import type { MenuSpec, Option } from "../dialogs/menu.js";
import { diff } from "../text/diff.js";
import { highlight } from "../text/highlight.js";
import { BOLD, DIM, type Line, oneLineSpan, prefixLines, span } from "../text/line.js";
import { markdown } from "../text/markdown.js";
import { paragraph, wrap } from "../text/wrap.js";
import { colorOf } from "../transcript/agent-lines.js";
import { changeOf } from "../transcript/call-lines.js";
import { pathSpan } from "../transcript/change-lines.js";

export interface ApprovalContext {
  client: SessionClient;
  /** For showing what a Write would replace. */
  files: Files;
}

type Subject<Kind> = Extract<ApprovalSubject, { kind: Kind }>;
type Choice = ApprovalAnswer | "explain";

const DENY: ApprovalAnswer = { decision: "deny" };
const MAX_COMPARED_BYTES = 1_000_000;

export async function askPerson(
  context: ApprovalContext,
  dialogs: Dialogs,
  { origin, subject }: ApprovalRequest,
): Promise<ApprovalAnswer> {
  const who = asker(context.client, origin.agentId);
  if (subject.kind === "questions") return askQuestions(dialogs, who, subject);
  if (subject.kind === "plan") return decide(dialogs, planMenu(subject));
  const replaced = subject.tool === "Write" ? await replacedText(context, origin.agentId, subject) : undefined;
  const body = (width: number): Line[] =>
    landingLines(context.client, subject, width) ?? inputLines(subject, replaced, width);
  return decide(dialogs, permissionMenu(who, subject, body));
}

/** Such as `Explore "find it" (under Plan "design it")`. */
function asker(client: SessionClient, agentId: string): Line {
  const agent = client.agent(agentId);
  if (!agent?.parentId) return [span("The main agent", BOLD)];
  const parent = client.agent(agent.parentId);
  const under = parent?.parentId ? [span(" "), oneLineSpan(`(under "${parent.description.slice(0, 40)}")`, DIM)] : [];
  const type = oneLineSpan(agent.type, { color: colorOf(agent), bold: true });
  return [type, span(" "), oneLineSpan(`"${agent.description.slice(0, 60)}"`, BOLD), ...under];
}

async function decide(dialogs: Dialogs, menu: MenuSpec<Choice>): Promise<ApprovalAnswer> {
  const choice = (await dialogs.choose(menu)) ?? DENY;
  if (choice !== "explain") return choice;
  const message = await dialogs.ask({ title: "What should it do instead?" });
  return message === undefined ? decide(dialogs, menu) : { decision: "deny", message: message || undefined };
}

function permissionMenu(who: Line, subject: Subject<"permission">, body: (width: number) => Line[]): MenuSpec<Choice> {
  const detail = subject.rules.join(", ");
  const lasting: Option<Choice>[] = [
    { label: "Yes, for this session", detail, value: { decision: "allow", scope: "session" } },
    { label: "Yes, always", detail, value: { decision: "allow", scope: "always" } },
  ];
  return {
    title: [...who, span(" asks to use "), oneLineSpan(subject.tool, BOLD)],
    body: (width) => [...body(width), ...paragraph(subject.reason, width, DIM)],
    options: [
      { label: "Yes", value: { decision: "allow" } },
      ...(detail ? lasting : []),
      { label: "No", value: DENY },
      { label: "No, and say what to do instead", value: "explain" },
    ],
    escape: "deny",
  };
}

/** Whose changes would land, and each file that they would write. */
function landingLines(
  client: SessionClient,
  { tool, input }: Subject<"permission">,
  width: number,
): Line[] | undefined {
  const { agents, files }: Record<string, unknown> = Object(input);
  if (tool !== "Land" || !Array.isArray(agents) || !Array.isArray(files)) return undefined;
  const { cwd } = client.state;
  const names = agents.map((id) => `"${client.agent(id)?.description ?? id}"`).join(", ");
  const shown = files.map((path) => (isWithin(path, cwd) ? relative(cwd, path) : path));
  return [
    ...wrap([oneLineSpan(`${plural(files.length, "file")}, from ${names}:`)], width),
    ...shown.flatMap((path) => prefixLines(span("  "), wrap([pathSpan(path, BOLD)], width - 2, { exact: true }))),
  ];
}

/** All of the input, since the answer holds for all of it. */
function inputLines({ tool, input }: Subject<"permission">, replaced: string | undefined, width: number): Line[] {
  const change = changeOf(tool, input);
  const { command, description, ...rest }: Record<string, unknown> = Object(input);
  if (change) {
    const note = rest.replace_all ? " (every occurrence)" : "";
    return [...paragraph(change.path + note, width, BOLD), ...diff(replaced ?? change.before, change.after, width)];
  }
  const fields = (values: object): Line[] =>
    Object.entries(values).flatMap(([name, value]) =>
      wrap(
        [span(`${name}: `, DIM), span(typeof value === "string" ? value : (JSON.stringify(value, null, 2) ?? ""))],
        width,
      ),
    );
  if (tool !== "Bash") return fields(Object(input));
  const lines = prefixLines(span("$ ", DIM), wrap(highlight(String(command), "bash"), width - 2, { exact: true }));
  return [...lines, ...fields(description ? { ...rest, description } : rest)];
}

/** What a Write would replace, if that can be read. */
async function replacedText(
  { client, files }: ApprovalContext,
  agentId: string,
  { tool, input }: Subject<"permission">,
): Promise<string | undefined> {
  try {
    const [first] = await client.request("log", { agentId });
    const cwd = first?.entry.type === "created" ? first.entry.spec.cwd : client.state.cwd;
    const path = resolve(cwd, changeOf(tool, input)?.path ?? "");
    const info = await files.stat(path);
    return info?.kind === "file" && info.size <= MAX_COMPARED_BYTES ? decodeText(await files.read(path)) : undefined;
  } catch {
    return undefined;
  }
}

function planMenu({ plan }: Subject<"plan">): MenuSpec<Choice> {
  return {
    title: "Carry out this plan?",
    body: (width) => markdown(plan, width),
    options: [
      { label: "Yes, and ask before edits", value: { decision: "allow", mode: "default" } },
      { label: "Yes, and accept edits", value: { decision: "allow", mode: "acceptEdits" } },
      { label: "No, and say what to change", value: "explain" },
    ],
    escape: "keep planning",
  };
}

async function askQuestions(dialogs: Dialogs, who: Line, { questions }: Subject<"questions">): Promise<ApprovalAnswer> {
  const answers = new Map<string, string>();
  for (const [index, { question, header, multiSelect, options }] of questions.entries()) {
    const place = questions.length > 1 ? ` (${index + 1}/${questions.length})` : "";
    while (!answers.has(question)) {
      const chosen = await dialogs.chooseAll<string | null>({
        title: [...who, span(" asks: "), oneLineSpan(header + place, BOLD)],
        body: (width) => paragraph(question, width),
        options: [
          ...options.map(({ label, description }) => ({ label, detail: description, value: label })),
          { label: "Something else", value: null },
        ],
        kind: multiSelect ? "several" : undefined,
        escape: "decline",
      });
      if (chosen.length === 0) return DENY;
      const typed = chosen.includes(null) ? await dialogs.ask({ title: question }) : "";
      const answer = chosen
        .map((label) => label ?? typed)
        .filter(Boolean)
        .join(", ");
      if (answer && typed !== undefined) answers.set(question, answer);
    }
  }
  return { decision: "allow", answers: Object.fromEntries(answers) };
}
