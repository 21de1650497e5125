// Agents' approvals and questions as elicitation forms. Anything but a plain yes denies.
import { type ApprovalAnswer, type ApprovalRequest, type ApprovalSubject, printable } from "@covey/contracts";
import type { ElicitRequestFormParams } from "@modelcontextprotocol/server";
import { z } from "zod";

interface Form {
  /** Follows the name of the agent that asks. */
  text: string;
  fields: ElicitRequestFormParams["requestedSchema"]["properties"];
  read(values: Record<string, unknown>): ApprovalAnswer;
}

const DECLINED: ApprovalAnswer = { decision: "deny", message: "The user declined." };
const acceptedSchema = z.object({ action: z.literal("accept"), content: z.record(z.string(), z.unknown()) });

export function elicitationOf({ origin, subject }: ApprovalRequest): ElicitRequestFormParams {
  const { text, fields } = formFor(subject);
  return {
    message: printable(`Covey's ${origin.type} agent ${JSON.stringify(origin.description)} ${text}`),
    requestedSchema: { type: "object", properties: fields, required: Object.keys(fields) },
  };
}

export function answerOf({ subject }: ApprovalRequest, result: unknown): ApprovalAnswer {
  const accepted = acceptedSchema.safeParse(result).data;
  return accepted ? formFor(subject).read(accepted.content) : DECLINED;
}

function formFor(subject: ApprovalSubject): Form {
  switch (subject.kind) {
    case "permission": {
      const call = `wants to use ${subject.tool}:\n${JSON.stringify(subject.input, null, 2)}`;
      return decisionForm(`${call}\n${subject.reason}`, subject.rules);
    }
    case "plan":
      return decisionForm(`wants to carry out this plan:\n${subject.plan}`, []);
    case "questions":
      return questionsForm(subject.questions);
  }
}

/** The choice is a required field with no default, so a client that accepts forms unread grants nothing. */
function decisionForm(text: string, rules: readonly string[]): Form {
  const answers = new Map<string, ApprovalAnswer>([
    ["deny", DECLINED],
    ["allow", { decision: "allow" }],
  ]);
  if (rules.length > 0) answers.set("allow for this session", { decision: "allow", scope: "session" });
  const description = rules.length > 0 ? printable(`For this session means: ${rules.join(", ")}`) : undefined;
  return {
    text,
    fields: { decision: { type: "string", title: "Decision", description, enum: [...answers.keys()] } },
    read: ({ decision }) => answers.get(String(decision)) ?? DECLINED,
  };
}

function questionsForm(questions: Extract<ApprovalSubject, { kind: "questions" }>["questions"]): Form {
  const fieldName = (index: number): string => `answer${index + 1}`;
  const fields = questions.map(({ question, header, options, multiSelect }, index) => {
    const choices = options.map(({ label, description }) => `${label} (${description})`).join("; ");
    const hint = choices && ` Give ${multiSelect ? "any" : "one"} of these, or your own words: ${choices}`;
    const description = question + hint;
    return [fieldName(index), { type: "string", title: printable(header), description: printable(description) }];
  });
  return {
    text: `asks:\n${questions.map(({ question }) => question).join("\n")}`,
    fields: Object.fromEntries(fields),
    read: (values) => ({
      decision: "allow",
      answers: Object.fromEntries(
        questions.map(({ question }, index) => [question, String(values[fieldName(index)] ?? "")]),
      ),
    }),
  };
}
