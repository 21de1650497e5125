/** Options for an AI SDK provider, under that provider's name. */
export type AiSdkProviderOptions = Record<string, Record<string, unknown>>;

/** A language model of AI SDK 5, 6 or 7, described by its shape so that Covey need not depend on the SDK. */
export interface AiSdkLanguageModel {
  readonly specificationVersion: "v2" | "v3" | "v4";
  readonly provider: string;
  readonly modelId: string;
  doStream(options: object): PromiseLike<{ stream: ReadableStream<{ type: string }> }>;
}

/** The SDK's provider options are keyed by the first part of a model's `provider`, such as `openai.chat`. */
export function makerOf({ provider }: AiSdkLanguageModel): string {
  return provider.replace(/\..*/, "");
}

/**
 * The `data` of a reasoning part. `reasoning` is the model's own. `note` has no text: it carries what the provider
 * attached to the text or call that follows, such as Gemini's thought signature.
 */
export interface Carried {
  type: "ai-sdk-reasoning" | "ai-sdk-note";
  providerOptions?: AiSdkProviderOptions;
}

export function mergeOptions(a: AiSdkProviderOptions = {}, b: AiSdkProviderOptions = {}): AiSdkProviderOptions {
  return Object.fromEntries(Object.keys({ ...a, ...b }).map((maker) => [maker, { ...a[maker], ...b[maker] }]));
}
