import type { ApprovalAnswer, ApprovalRequest, ApprovalSubject, SessionClient } from "@covey/contracts";
import { permissionView } from "@covey/services";
import type { Dialogs } from "../dialogs/dialogs.js";
import type { MenuSpec } from "../dialogs/menu.js";
import { BOLD, DIM, type Line, oneLineSpan, span } from "../text/line.js";
import { markdown } from "../text/markdown.js";
import { paragraph } from "../text/wrap.js";
import { colorOf, shortType } from "../transcript/agent-lines.js";
import { askPermission } from "./permission-dialog.js";

type Subject<Kind> = Extract<ApprovalSubject, { kind: Kind }>;
type Choice = ApprovalAnswer | "explain";

const DENY: ApprovalAnswer = { decision: "deny" };

export async function askPerson(
  client: SessionClient,
  dialogs: Dialogs,
  { origin, subject }: ApprovalRequest,
): Promise<ApprovalAnswer> {
  const who = asker(client, origin.agentId);
  if (subject.kind === "questions") return askQuestions(dialogs, who, subject);
  if (subject.kind === "plan") return decide(dialogs, planMenu(who, subject));
  return askPermission(dialogs, who, subject, await permissionView(client, origin, subject));
}

/** Such as `Explore "find it" (under Plan "design it")`. */
function asker(client: SessionClient, agentId: string): Line {
  const agent = client.agent(agentId);
  if (!agent?.parentId) return [span("The main agent", BOLD)];
  const parent = client.agent(agent.parentId);
  const under = parent?.parentId ? [span(" "), oneLineSpan(`(under "${parent.description.slice(0, 40)}")`, DIM)] : [];
  const type = oneLineSpan(agent.name ?? shortType(agent), { color: colorOf(agent), bold: true });
  return [type, span(" "), oneLineSpan(`"${agent.description.slice(0, 60)}"`, BOLD), ...under];
}

async function decide(dialogs: Dialogs, menu: MenuSpec<Choice>): Promise<ApprovalAnswer> {
  const choice = (await dialogs.choose(menu)) ?? DENY;
  if (choice !== "explain") return choice;
  const message = await dialogs.ask({ title: "What should it do instead?" });
  return message === undefined ? decide(dialogs, menu) : { decision: "deny", message: message || undefined };
}

function planMenu(who: Line, { plan }: Subject<"plan">): MenuSpec<Choice> {
  return {
    title: [...who, span(" asks: "), span("Carry out this plan?", BOLD)],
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
    const title = [...who, span(" asks: "), oneLineSpan(header + place, BOLD)];
    const body = (width: number): Line[] => paragraph(question, width);
    while (!answers.has(question)) {
      if (options.length === 0) {
        const typed = await dialogs.ask({ title, body });
        if (typed === undefined) return DENY;
        answers.set(question, typed);
        break;
      }
      const chosen = await dialogs.chooseAll<string | null>({
        title,
        body,
        options: [
          ...options.map(({ label, description }) => ({ label, detail: description, value: label })),
          { label: "Something else", value: null },
        ],
        kind: multiSelect ? "several" : undefined,
        escape: "decline",
      });
      if (chosen.length === 0) return DENY;
      const typed = chosen.includes(null) ? await dialogs.ask({ title, body }) : "";
      const answer = chosen
        .map((label) => label ?? typed)
        .filter(Boolean)
        .join(", ");
      if (answer && typed !== undefined) answers.set(question, answer);
    }
  }
  return { decision: "allow", answers: Object.fromEntries(answers) };
}
