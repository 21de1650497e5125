import { type ModelInfo, NO_USAGE, type Price, type Usage } from "@covey/contracts";

export function costOf(usage: Usage, { input, output, cacheRead = input, cacheWrite = input }: Price): number {
  const cached = usage.cacheRead * cacheRead + usage.cacheWrite * cacheWrite;
  return (usage.input * input + usage.output * output + cached) / 1e6;
}

/** A model's rates for a small request. Null if its price is unknown. */
export function priceOf(info: ModelInfo): Price | null {
  if (info.cost(NO_USAGE) === null) return null;
  const rate = (kind: keyof Usage): number => (info.cost({ ...NO_USAGE, [kind]: 1000 }) ?? 0) * 1000;
  return { input: rate("input"), output: rate("output"), cacheRead: rate("cacheRead"), cacheWrite: rate("cacheWrite") };
}
