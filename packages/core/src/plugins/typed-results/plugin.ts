import type { Outcome } from "@covey/contracts";
import { CoveyError, definePlugin, defineTool, type Middleware, type Plugin, textOutput } from "@covey/contracts";
import { isToolInput, remind, SUBMIT_RESULT } from "@covey/internal";
import { z } from "zod";
import { answerInJson, SUBMIT_DESCRIPTION, SUBMIT_FIRST, SUBMIT_REMINDER } from "./prompts.js";
import { type Schema, Validators, wrapped } from "./schemas.js";

const MAX_REMINDERS = 2;

/** An agent with an `outputSchema` ends by calling `submit_result` with a value that fits it. */
export function typedResultsPlugin(): Plugin {
  const validators = new Validators();

  const submit = defineTool({
    name: SUBMIT_RESULT,
    description: SUBMIT_DESCRIPTION,
    input: z.record(z.string(), z.unknown()),
    effect: "coordinate",
    scope: "report",
    offer({ spec }) {
      const schema = schemaOf(spec.extras);
      return schema ? { inputSchema: isToolInput(schema) ? { type: "object", ...schema } : wrapped(schema) } : false;
    },
    async run(input, { agent }) {
      const schema = schemaOf(agent.state.spec.extras);
      if (!schema) throw new CoveyError("You have no typed result to give. Answer in text.");
      if (!isToolInput(schema) && !("result" in input)) throw new CoveyError('Put the value under "result".');
      const value = isToolInput(schema) ? input : input.result;
      const faults = await validators.faultsIn(value, schema);
      if (faults) throw new CoveyError(`${faults}\nCorrect it and submit again.`);
      return { ...textOutput("Received."), ends: { value } };
    },
  });

  const middleware: Middleware = {
    name: "typed results",
    phase: "result",
    async prepare({ request, profile, spec, preface }) {
      const schema = (request ?? profile)?.outputSchema;
      if (!schema) return;
      await validators.of(schema);
      spec.extras.outputSchema = schema;
      preface.push(profile?.program ? answerInJson(schema) : SUBMIT_FIRST);
    },
    async prompt(submission, next) {
      const content = await next(submission);
      const isTyped = schemaOf(submission.host.root.state.spec.extras);
      return isTyped
        ? [...content, { type: "text", text: `<system-reminder>${SUBMIT_FIRST}</system-reminder>` }]
        : content;
    },
    // Only a call can give the result, so a required one stays required.
    model(call, next) {
      const { extras, modelSettings } = call.agent.state.spec;
      const isForced = call.purpose === "turn" && modelSettings?.toolChoice === "required" && schemaOf(extras);
      return next(isForced ? { ...call, request: { ...call.request, toolChoice: "required" } } : call);
    },
    async run(run, next) {
      for (;;) {
        const outcome = await next(run);
        const { extras, driver } = run.agent.state.spec;
        const schema = schemaOf(extras);
        if (outcome.status !== "completed" || !schema || ("value" in outcome && !driver)) return outcome;
        // A driver may give its value without the tool, or as the JSON of its answer.
        const given = driver ? valueIn(outcome) : undefined;
        const faults = given && (await validators.faultsIn(given.value, schema));
        if (given && !faults) return { ...outcome, ...given };
        const reminder = faults
          ? `${faults}\nCorrect it and answer again.`
          : extras.program
            ? answerInJson(schema)
            : SUBMIT_REMINDER;
        if (await remind(run.agent, "submit", MAX_REMINDERS, reminder)) continue;
        const { value: _unfit, ...rest } = outcome;
        const missed = extras.program ? "answering in JSON" : "calling submit_result";
        const message = faults || `It ended without ${missed}, after ${MAX_REMINDERS} reminders.`;
        return { ...rest, status: "failed", cause: { code: "no_result", message } };
      }
    },
  };
  return definePlugin({ name: "covey:typed-results", required: true, tools: [submit], middleware: [middleware] });
}

function schemaOf(extras: Record<string, unknown>): Schema | undefined {
  return extras.outputSchema as Schema | undefined;
}

function valueIn(outcome: Outcome): { value: unknown } | undefined {
  if ("value" in outcome) return { value: outcome.value };
  // Models put JSON in a code block, or after a sentence, whatever they are told.
  const { text } = outcome;
  const block = text.split(/^```\w*[ \t]*\r?$/m).at(-2);
  for (const candidate of [text, block, text.slice(Math.max(0, text.search(/^[[{]/m)))]) {
    try {
      return { value: JSON.parse(candidate ?? "") };
    } catch {}
  }
  return undefined;
}
