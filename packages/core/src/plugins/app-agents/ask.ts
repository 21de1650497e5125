import {
  type Agent,
  type AgentDefinition,
  CoveyError,
  type GuardrailSubject,
  type Host,
  type Message,
  messageOf,
  textOf,
  z,
} from "@covey/contracts";
import { answerIn, jsonSchemaOf } from "@covey/internal";
import { agentFault } from "./definitions.js";
import { answerAgain, answerAsJson, CHECK_THIS } from "./prompts.js";

const MAX_OUTPUT_TOKENS = 2000;
const ATTEMPTS = 2;

/** A child would store what it is asked. This is a side call, billed to `payer`, and so it can have no tools. */
export async function askUnstored<Output>(
  checker: AgentDefinition<Output>,
  { content, context, signal }: Pick<GuardrailSubject, "content" | "context" | "signal">,
  payer: Agent,
  host: Host,
): Promise<Output> {
  const { name, instructions, outputSchema, maxOutputTokens = MAX_OUTPUT_TOKENS } = checker;
  const unusable = (["tools", "agents", "handoffs"] as const).find((field) => checker[field]?.length);
  if (unusable) throw agentFault(name, `a guardrail asks it in one model call, so it can have no ${unusable}.`);
  const own = typeof instructions === "string" ? instructions : await instructions(context);
  const system = outputSchema ? `${own}\n\n${answerAsJson(jsonSchemaOf(outputSchema))}` : own;
  const messages: Message[] = [{ role: "user", parts: [{ type: "text", text: CHECK_THIS }, ...content] }];
  const { temperature, topP } = checker;
  const model = checker.model ? host.resolveModel(checker.model, payer) : undefined;
  const call = { purpose: "guardrail", system, model, temperature, topP, maxOutputTokens, context, signal };
  for (let attempt = 1; ; attempt++) {
    const text = answerIn(textOf((await host.callModel(payer, { ...call, messages: [...messages] })).parts));
    if (!outputSchema) return text as Output;
    try {
      return await outputSchema.parseAsync(JSON.parse(/```(?:json)?\s*\n(.*?)```/s.exec(text)?.[1] ?? text));
    } catch (error) {
      // The fault may quote the text that is being checked, so it is not passed on.
      if (attempt === ATTEMPTS) throw new CoveyError(`${name} gave no answer that fits its outputSchema.`);
      const faults = error instanceof z.ZodError ? z.prettifyError(error) : messageOf(error);
      if (text.trim()) messages.push({ role: "assistant", parts: [{ type: "text", text }] });
      messages.push({ role: "user", parts: [{ type: "text", text: answerAgain(faults) }] });
    }
  }
}
