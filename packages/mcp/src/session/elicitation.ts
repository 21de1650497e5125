// A server's form becomes questions, so that every front end that can ask one can fill it in.
import { randomUUID } from "node:crypto";
import type { Agent, ApprovalSubject, Host, ToolContext } from "@covey/contracts";
import type { ElicitRequestFormParams, ElicitRequestURLParams, ElicitResult } from "@modelcontextprotocol/client";
import type { Elicit } from "../client/open-requests.js";
import { type Field, fieldsOf, type Value } from "./form.js";

type Question = Extract<ApprovalSubject, { kind: "questions" }>["questions"][number];
/** Gives each answer in order, or undefined if the person declines. */
type Ask = (questions: readonly Question[]) => Promise<(string | undefined)[] | undefined>;

const MAX_TRIES = 3;
const MAX_MESSAGE_LENGTH = 4000;

/** Asks the root's person, in the name of the call that the server's question belongs to, or else of the root. */
export function elicitation(host: Host, server: string, call?: Pick<ToolContext, "agent" | "callId" | "wait">): Elicit {
  let asked = 0;
  return (params, signal) => {
    const agent: Agent = call?.agent ?? host.root;
    const ask: Ask = async (given) => {
      // The log answers a subject that it has seen, so one that comes again must differ.
      const again = ++asked > 1 ? ` (${asked})` : "";
      const questions = given.map((each) => ({ ...each, header: each.header + again }));
      const answering = host.askPerson(agent, call?.callId ?? randomUUID(), { kind: "questions", questions }, signal);
      const answer = await (call?.wait(answering) ?? answering);
      return answer.decision === "allow" ? questions.map(({ question }) => answer.answers?.[question]) : undefined;
    };
    const message = `The MCP server "${server}" asks: ${params.message.slice(0, MAX_MESSAGE_LENGTH)}`.toWellFormed();
    return params.mode === "url" ? visit(params, message, ask) : fillIn(params, message, ask);
  };
}

/** Covey opens nothing: the person sees the whole address, and decides. */
async function visit({ url }: ElicitRequestURLParams, message: string, ask: Ask): Promise<ElicitResult> {
  if (!URL.canParse(url) || !/^https?:$/.test(new URL(url).protocol)) return { action: "decline" };
  const { href, host } = new URL(url);
  return confirm(`${message}\n\nOpen this page of ${host} in your browser:\n${href}`, "Done", ask);
}

async function confirm(question: string, yes: string, ask: Ask): Promise<ElicitResult> {
  const options = [yes, "Decline"].map((label) => ({ label, description: "" }));
  const [answer] = (await ask([{ question, header: "MCP", multiSelect: false, options }])) ?? [];
  return { action: answer?.trim().toLowerCase() === yes.toLowerCase() ? "accept" : "decline" };
}

async function fillIn({ requestedSchema }: ElicitRequestFormParams, message: string, ask: Ask): Promise<ElicitResult> {
  const fields = fieldsOf(requestedSchema);
  if (fields.length === 0) {
    const { action } = await confirm(message, "Accept", ask);
    return action === "accept" ? { action, content: {} } : { action };
  }
  const content = new Map<string, Value>();
  let open: { field: Field; fault?: string }[] = fields.map((field) => ({ field }));
  for (let tries = 0; tries < MAX_TRIES; tries++) {
    const answers = await ask(
      open.map(({ field: { title, text, options, multiSelect }, fault }) => ({
        question: [message, text, fault].filter(Boolean).join("\n\n"),
        header: title,
        multiSelect,
        options,
      })),
    );
    if (!answers) return { action: "decline" };
    // A handler that allows everything unread has filled nothing in.
    if (answers.every((answer) => answer === undefined)) break;
    open = open.flatMap(({ field }, index) => {
      const { value, fault } = field.read(answers[index] ?? "");
      if (value !== undefined) content.set(field.name, value);
      return fault ? { field, fault } : [];
    });
    if (open.length === 0) return { action: "accept", content: Object.fromEntries(content) };
  }
  return { action: "cancel" };
}
