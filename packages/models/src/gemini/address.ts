/** Where one model streams, given the address of the API's `models`. Gemini's own listing names them `models/<id>`. */
export function modelUrl(models: URL, modelId: string): URL {
  const url = new URL(models);
  url.pathname += `/${encodeURIComponent(modelId.replace(/^models\//, ""))}:streamGenerateContent`;
  url.searchParams.set("alt", "sse");
  return url;
}
