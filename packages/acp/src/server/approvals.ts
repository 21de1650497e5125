// Puts what an agent asks of the person to the client, as a permission request or a form.
import type {
  ElicitationPropertySchema,
  PermissionOption,
  RequestPermissionRequest,
  ToolCallUpdate,
} from "@agentclientprotocol/sdk";
import type { ApprovalAnswer, ApprovalRequest, SessionClient } from "@covey/contracts";
import { permissionChoices, permissionView } from "@covey/services";
import { escaped, fenced } from "./markdown.js";
import type { Peer } from "./peer.js";
import { contentOf, prose } from "./tool-calls.js";
import type { Revealed } from "./transcripts.js";

type Subject<Kind> = Extract<ApprovalRequest["subject"], { kind: Kind }>;
type Choice<Value> = [kind: PermissionOption["kind"], name: string, value: Value];

export interface Asking {
  client: SessionClient;
  peer: Peer;
  at: Revealed;
  /** Aborts when the request no longer waits. */
  signal: AbortSignal;
}

const OPTION_KINDS = {
  once: "allow_once",
  session: "allow_always",
  always: "allow_always",
  deny: "reject_once",
} as const;
const DENY: ApprovalAnswer = { decision: "deny" };

/** The call that the person is asked about. */
export function callOf({ subject }: ApprovalRequest): { name: string; input: Record<string, unknown> } {
  if (subject.kind === "permission") return { name: subject.tool, input: Object(subject.input) };
  return { name: subject.kind === "plan" ? "ExitPlanMode" : "AskUserQuestion", input: {} };
}

export async function ask({ origin, subject }: ApprovalRequest, asking: Asking): Promise<ApprovalAnswer> {
  switch (subject.kind) {
    case "permission":
      return askPermission(origin, subject, asking);
    case "plan":
      return askPlan(subject, asking);
    case "questions": {
      if (!asking.peer.showsForms && subject.questions.some(({ options }) => options.length === 0))
        return { decision: "deny", message: "The editor cannot show a form." };
      const answers = await (asking.peer.showsForms ? askInForm : askOneByOne)(subject, asking);
      return answers ? { decision: "allow", answers } : DENY;
    }
  }
}

async function askPermission(
  origin: ApprovalRequest["origin"],
  subject: Subject<"permission">,
  asking: Asking,
): Promise<ApprovalAnswer> {
  const { why, note, body, files = [], fields } = await permissionView(asking.client, origin, subject);
  const details = [...files, ...fields.map(([name, value]) => `${name}: ${value}`)];
  const content = [
    ...[why, note].flatMap((text) => (text ? prose(escaped(text)) : [])),
    ...(body ? contentOf(body, asking.at.cwd) : []),
    ...(details.length > 0 ? [prose(fenced(details.join("\n")))] : []),
  ];
  const choices = permissionChoices(subject).map(
    ({ kind, label, answer }): Choice<ApprovalAnswer> => [OPTION_KINDS[kind], label, answer],
  );
  return (await choose(asking, content.length > 0 ? { content } : {}, choices)) ?? DENY;
}

async function askPlan({ plan }: Subject<"plan">, asking: Asking): Promise<ApprovalAnswer> {
  const choices: Choice<ApprovalAnswer>[] = [
    ["allow_once", "Go ahead, and ask before edits", { decision: "allow", mode: "default" }],
    ["allow_always", "Go ahead, and accept edits", { decision: "allow", mode: "acceptEdits" }],
    ["reject_once", "Keep planning", DENY],
  ];
  return (await choose(asking, { title: "Carry out this plan?", content: [prose(plan)] }, choices)) ?? DENY;
}

async function askOneByOne(
  { questions }: Subject<"questions">,
  asking: Asking,
): Promise<Record<string, string> | undefined> {
  const answers: [string, string][] = [];
  for (const { question, options } of questions) {
    const list = options.map(({ label, description }) => `- **${escaped(label)}**: ${escaped(description)}`).join("\n");
    const choices = options.map(({ label }): Choice<string | undefined> => ["allow_once", label, label]);
    const fields = { title: question, content: [prose(list)] };
    const chosen = await choose(asking, fields, [...choices, ["reject_once", "None of these", undefined]]);
    if (chosen === undefined) return undefined;
    answers.push([question, chosen]);
  }
  return Object.fromEntries(answers);
}

async function askInForm(
  { questions }: Subject<"questions">,
  { peer, at, signal }: Asking,
): Promise<Record<string, string> | undefined> {
  const fields = questions.flatMap(
    ({ question, header, multiSelect, options }, index): [string, ElicitationPropertySchema][] => {
      const choices = options.map(({ label, description }) => ({ const: label, title: label, description }));
      const about = { title: header, description: question };
      if (choices.length === 0) return [[`other${index}`, { type: "string", ...about }]];
      return [
        [
          `choice${index}`,
          multiSelect
            ? { type: "array", ...about, items: { anyOf: choices } }
            : { type: "string", ...about, oneOf: choices },
        ],
        [`other${index}`, { type: "string", title: `${header}, in your own words` }],
      ];
    },
  );
  const response = await peer.context.request(
    "elicitation/create",
    {
      mode: "form",
      sessionId: at.sessionId,
      toolCallId: at.toolCall.toolCallId,
      message: questions.map(({ question }) => question).join("\n"),
      requestedSchema: { type: "object", properties: Object.fromEntries(fields) },
    },
    { cancellationSignal: signal },
  );
  if (response.action !== "accept") return undefined;
  const content: Record<string, unknown> = Object(response.content);
  const answers = questions.flatMap(({ question }, index) => {
    const answer = [content[`choice${index}`], content[`other${index}`]].flat().filter(Boolean).join(", ");
    return answer ? [[question, answer]] : [];
  });
  return answers.length > 0 ? Object.fromEntries(answers) : undefined;
}

/** Nothing if the request was cancelled, or the client chose what was not offered. */
async function choose<Value>(
  { peer, at, signal }: Asking,
  fields: Partial<ToolCallUpdate>,
  choices: readonly Choice<Value>[],
): Promise<Value | undefined> {
  signal.throwIfAborted();
  const options = choices.map(([kind, name], index) => ({ optionId: `${kind}:${index}`, kind, name }));
  const request: RequestPermissionRequest = {
    sessionId: at.sessionId,
    toolCall: { ...at.toolCall, ...fields },
    options,
  };
  const { outcome } = await peer.context.request("session/request_permission", request, { cancellationSignal: signal });
  if (outcome.outcome !== "selected") return undefined;
  return choices[options.findIndex(({ optionId }) => optionId === outcome.optionId)]?.[2];
}
