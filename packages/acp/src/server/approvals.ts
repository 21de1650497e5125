// Puts what an agent asks of the person to the client, as a permission request or a form.
import type {
  ElicitationPropertySchema,
  PermissionOption,
  RequestPermissionRequest,
  ToolCallUpdate,
} from "@agentclientprotocol/sdk";
import type { ApprovalAnswer, ApprovalRequest } from "@covey/contracts";
import { escaped } from "./markdown.js";
import type { Peer } from "./peer.js";
import { displayed, prose } from "./tool-calls.js";
import type { Revealed } from "./transcripts.js";

type Subject<Kind> = Extract<ApprovalRequest["subject"], { kind: Kind }>;
type Choice<Value> = [kind: PermissionOption["kind"], name: string, value: Value];

export interface Asking {
  peer: Peer;
  at: Revealed;
  /** Aborts when the request no longer waits. */
  signal: AbortSignal;
}

const DENY: ApprovalAnswer = { decision: "deny" };

/** The call that the person is asked about. */
export function callOf({ subject }: ApprovalRequest): { name: string; input: Record<string, unknown> } {
  if (subject.kind === "permission") return { name: subject.tool, input: Object(subject.input) };
  return { name: subject.kind === "plan" ? "ExitPlanMode" : "AskUserQuestion", input: {} };
}

export async function ask({ subject }: ApprovalRequest, asking: Asking): Promise<ApprovalAnswer> {
  switch (subject.kind) {
    case "permission":
      return askPermission(subject, asking);
    case "plan":
      return askPlan(subject, asking);
    case "questions": {
      const answers = await (asking.peer.showsForms ? askInForm : askOneByOne)(subject, asking);
      return answers ? { decision: "allow", answers } : DENY;
    }
  }
}

async function askPermission(subject: Subject<"permission">, asking: Asking): Promise<ApprovalAnswer> {
  const { why, display, isEdit, wider = [] } = subject;
  const rules = wider.length > 0 ? wider : subject.rules;
  const covered = rules.join(", ");
  const choices: Choice<ApprovalAnswer>[] = [["allow_once", "Allow once", { decision: "allow" }]];
  if (isEdit)
    choices.push(["allow_always", "Allow all edits in this session", { decision: "allow", acceptEdits: true }]);
  else if (rules.length > 0) {
    choices.push(["allow_always", `Allow ${covered} in this session`, { decision: "allow", scope: "session", rules }]);
    choices.push(["allow_always", `Always allow ${covered}`, { decision: "allow", scope: "always", rules }]);
  }
  choices.push(["reject_once", "Deny", DENY]);
  const content = [...(why ? [prose(escaped(why))] : []), ...displayed(display, asking.at.cwd)];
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
