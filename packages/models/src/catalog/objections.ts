import type { ModelRequest } from "@covey/contracts";
import type { DialectName } from "../chat/dialects.js";
import { bareId, claudeVersion, gptVersion, isOpenAiReasoner, versionOf } from "./families.js";
import { levelFor } from "./levels.js";

/** Why a model cannot be sent each of a request's settings. A reason completes "..., since". */
type Objections = Partial<Record<"temperature" | "topP" | "toolChoice", string | false>>;

const WHILE_THINKING = "the model does not take it while it thinks";
const NEVER = "the model does not take it";

export function objectionsTo(request: ModelRequest, dialect?: DialectName): Objections {
  const { toolChoice, prompt } = request;
  const objections = { ...ofModel(request), ...ofServer(request, dialect) };
  if (!toolChoice) return objections;
  const named = typeof toolChoice === "object" && toolChoice.name;
  if (named && !prompt.tools.some(({ name }) => name === named)) {
    return { ...objections, toolChoice: `the agent has no tool named ${JSON.stringify(named)}` };
  }
  return prompt.tools.length === 0 ? { ...objections, toolChoice: "the agent has no tools" } : objections;
}

function isForced({ toolChoice }: ModelRequest): boolean {
  return toolChoice === "required" || typeof toolChoice === "object";
}

function sampling(reason: string | false): Objections {
  return { temperature: reason, topP: reason };
}

function ofModel(request: ModelRequest): Objections {
  const id = bareId(request.model.id);
  if (id.includes("claude-")) return ofClaude(id, request);
  if (!isOpenAiReasoner(id)) return {};
  const version = gptVersion(id);
  if (version < 501 || version >= 600) return sampling(NEVER);
  // Up to 5.4, a model that can answer without reasoning does so by default.
  const level = request.model.level ?? (version <= 504 ? "off" : "medium");
  return sampling(levelFor(id, level) !== "off" && WHILE_THINKING);
}

function ofClaude(id: string, request: ModelRequest): Objections {
  const { model, temperature } = request;
  const version = claudeVersion(id);
  const thinks = version >= 307 && model.level !== undefined && model.level !== "off";
  const neverForced = version > 500 && !id.includes("haiku") && "the model cannot be made to call a tool";
  const toolChoice = isForced(request) && (neverForced || (thinks && WHILE_THINKING));
  if (version >= 407 || thinks) return { toolChoice, ...sampling(version >= 407 ? NEVER : WHILE_THINKING) };
  if (temperature !== undefined && temperature > 1) return { toolChoice, temperature: "the model takes at most 1" };
  const both = version >= 401 && temperature !== undefined;
  return { toolChoice, topP: both && "the model does not take it together with temperature" };
}

function ofServer(request: ModelRequest, dialect: DialectName | undefined): Objections {
  const { model, toolChoice } = request;
  const thinks = !model.level || levelFor(model.id, model.level) !== "off";
  switch (dialect) {
    case "deepseek":
      if (!thinks || (!model.level && model.id === "deepseek-chat")) return {};
      return { ...sampling(WHILE_THINKING), toolChoice: isForced(request) && WHILE_THINKING };
    case "moonshot": {
      const version = versionOf("kimi-k", model.id);
      if (version < 205) return {};
      return { ...sampling(NEVER), toolChoice: version < 300 && thinks && isForced(request) && WHILE_THINKING };
    }
    case "zai":
    case "ollama":
      return { toolChoice: toolChoice !== "auto" && "its server always leaves the choice to the model" };
    default:
      return {};
  }
}
