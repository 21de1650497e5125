import {
  type ApprovalAnswer,
  type ApprovalRequest,
  type ApprovalSubject,
  messageOf,
  printable,
} from "@covey/contracts";
import type { Server } from "@modelcontextprotocol/sdk/server/index.js";
import type { ElicitRequestFormParams, ElicitResult } from "@modelcontextprotocol/sdk/types.js";

/** A person may take any time to answer, and the SDK needs a number that a timer can hold. */
const NO_TIME_LIMIT_MS = 2 ** 31 - 1;

interface Form {
  /** Follows the name of the agent that asks. */
  text: string;
  fields: ElicitRequestFormParams["requestedSchema"]["properties"];
  read(values: NonNullable<ElicitResult["content"]>): ApprovalAnswer;
}

const DECLINED: ApprovalAnswer = { decision: "deny", message: "The user declined." };

/** Puts agents' approvals and questions to the client's user, by elicitation. Anything but a plain yes denies. */
export class ApprovalRelay {
  private readonly open = new Map<string, AbortController>();

  constructor(private readonly server: Server) {}

  async ask({ id, origin, subject }: ApprovalRequest): Promise<ApprovalAnswer> {
    const { text, fields, read } = formFor(subject);
    const controller = new AbortController();
    this.open.set(id, controller);
    try {
      const { action, content } = await this.server.elicitInput(
        {
          message: printable(`Covey's ${origin.type} agent ${JSON.stringify(origin.description)} ${text}`),
          requestedSchema: { type: "object", properties: fields, required: Object.keys(fields) },
        },
        { signal: controller.signal, timeout: NO_TIME_LIMIT_MS },
      );
      return action === "accept" && content ? read(content) : DECLINED;
    } catch (error) {
      return { decision: "deny", message: `The MCP client could not ask its user: ${messageOf(error)}` };
    } finally {
      this.open.delete(id);
    }
  }

  /** Takes a question back, since its asker has stopped. */
  withdraw(requestId: string): void {
    this.open.get(requestId)?.abort("The agent that asked has stopped.");
  }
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
    const description = `${question} Give ${multiSelect ? "any" : "one"} of these, or your own words: ${choices}`;
    return [fieldName(index), { type: "string", title: printable(header), description: printable(description) }];
  });
  return {
    text: `asks:\n${questions.map(({ question }) => question).join("\n")}`,
    fields: Object.fromEntries(fields),
    read: (values) => ({
      decision: "allow",
      answers: Object.fromEntries(questions.map(({ question }, index) => [question, String(values[fieldName(index)])])),
    }),
  };
}
