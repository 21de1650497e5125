import {
  CoveyError,
  type ModelReply,
  type ModelRequest,
  modelName,
  type Provider,
  ProviderError,
  type ProviderSettings,
  type StreamOptions,
} from "@covey/contracts";
import { unlessAborted } from "@covey/internal";
import { describeModel } from "../catalog/describe.js";
import { once } from "../endpoints/once.js";
import { SettingsLessons } from "../faults/settings-lessons.js";
import { KEEP_ALIVE } from "../http/reply-body.js";
import { toJson } from "../wire/json.js";
import { legalTools } from "../wire/tools.js";
import { completeReply } from "../wire/usage.js";
import { explainSdkError } from "./faults.js";
import { type AiSdkLanguageModel, type AiSdkProviderOptions, makerOf, mergeOptions } from "./language-model.js";
import { sdkPrompt } from "./prompt.js";
import { SdkReader } from "./reader.js";
import { reasoningOptions } from "./reasoning.js";

const VERSIONS = ["v2", "v3", "v4"];
const SETTINGS: readonly unknown[] = ["temperature", "topP", "toolChoice", "maxOutputTokens"];

interface Part {
  type: string;
  rawValue?: unknown;
  warnings?: { feature?: string; setting?: string }[];
}

export interface AiSdkOptions
  extends Pick<ProviderSettings, "defaultModel" | "contextWindow" | "maxOutputTokens" | "models"> {
  /** Passed to the model on each call, over what Covey sets for the reasoning level. */
  providerOptions?: AiSdkProviderOptions | ((request: ModelRequest) => AiSdkProviderOptions);
}

/** A provider made of one AI SDK language model, or of a function from a model's id to one, such as `google`. */
export function aiSdkProvider(
  name: string,
  source: AiSdkLanguageModel | ((modelId: string) => AiSdkLanguageModel),
  options: AiSdkOptions = {},
): Provider {
  const only = typeof source === "function" ? undefined : checked(name, source);
  const models = new Map<string, AiSdkLanguageModel>();
  const lessons = new Map<string, SettingsLessons>();
  const descriptions = new Map<string, ReturnType<typeof describeModel>>();

  function modelFor(id: string): AiSdkLanguageModel {
    if (typeof source === "function") return once(models, id, () => checked(name, source(id)));
    if (id === source.modelId) return source;
    throw new ProviderError("rejected", `${name} has no model ${id}. Use ${name}/${source.modelId}.`);
  }

  return {
    name,
    defaultModel: options.defaultModel ?? only?.modelId,
    owns: (id) => id === only?.modelId,
    describe: async (id) =>
      once(descriptions, id, () => describeModel({ limits: options, maker: makerOf(modelFor(id)) }, id)),
    stream: async (request, stream) =>
      once(lessons, request.model.id, () => new SettingsLessons()).call(request, stream.onWarning, (fitted) =>
        call(modelFor(request.model.id), fitted, stream, options),
      ),
  };
}

function checked(name: string, model: AiSdkLanguageModel): AiSdkLanguageModel {
  if (typeof model?.doStream === "function" && VERSIONS.includes(model.specificationVersion)) return model;
  throw new CoveyError(
    `The provider ${name} needs a language model of AI SDK 5, 6 or 7: an object such as anthropic("claude-sonnet-5-5").`,
    { code: "usage" },
  );
}

async function call(
  model: AiSdkLanguageModel,
  request: ModelRequest,
  { signal, onActivity, onDelta, onWarning, apiKey }: StreamOptions,
  options: AiSdkOptions,
): Promise<ModelReply> {
  const { provider, id } = request.model;
  if (apiKey)
    throw new ProviderError("rejected", `${provider} holds its own key, and cannot take one for a single turn.`);
  signal.throwIfAborted();
  const sent = { ...callOptions(model, request, options), abortSignal: signal };
  const reader = new SdkReader(modelName(request.model), onDelta);
  try {
    const { stream } = await unlessAborted(model.doStream(sent), signal);
    const sink = new WritableStream<Part>({
      write(part) {
        onActivity(part.type === "raw" && KEEP_ALIVE.test(JSON.stringify(part.rawValue)) ? "keep-alive" : undefined);
        for (const { feature, setting = feature } of part.warnings ?? []) {
          if (!SETTINGS.includes(setting)) continue;
          onWarning?.(`${setting} is not sent to ${provider}/${id}, since its AI SDK provider does not take it.`);
        }
        reader.take(part);
      },
    });
    await unlessAborted(stream.pipeTo(sink, { signal }), signal);
    return completeReply(request, reader.finish());
  } catch (error) {
    signal.throwIfAborted();
    throw explainSdkError(error, { provider, model: id, usage: reader.usage });
  }
}

function callOptions(model: AiSdkLanguageModel, request: ModelRequest, { providerOptions }: AiSdkOptions): object {
  const tools = legalTools(request.prompt.tools).map((tool) => ({ type: "function", ...tool }));
  const { temperature, topP, toolChoice: choice } = request;
  const reasoning = reasoningOptions(request, model);
  const own = typeof providerOptions === "function" ? providerOptions(request) : providerOptions;
  return {
    prompt: sdkPrompt(request, model.specificationVersion),
    ...(tools.length > 0 && { tools: JSON.parse(toJson(tools)) }),
    maxOutputTokens: request.maxOutputTokens,
    temperature,
    topP,
    toolChoice: typeof choice === "object" ? { type: "tool", toolName: choice.name } : choice && { type: choice },
    ...reasoning,
    providerOptions: mergeOptions(reasoning.providerOptions, own),
    // An event that the SDK has no part for still shows that the model is at work.
    includeRawChunks: true,
  };
}
