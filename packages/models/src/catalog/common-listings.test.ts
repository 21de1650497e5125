import { findProvider, type ModelPrice } from "@pydantic/genai-prices";
import { expect, test } from "vitest";

const RATES = ["input_mtok", "output_mtok", "cache_read_mtok", "cache_write_mtok", "requests_kcount"];

const tokenRates = (prices: ModelPrice) => Object.fromEntries(RATES.map((rate) => [rate, prices[rate]]));

function lines(providerId: string): string {
  const listings = (findProvider({ providerId })?.models ?? []).map(({ match, context_window, prices }) => ({
    match,
    context_window,
    prices: Array.isArray(prices)
      ? prices.map((dated) => ({ ...dated, prices: tokenRates(dated.prices) }))
      : tokenRates(prices),
  }));
  return listings.map((listing) => `    ${JSON.stringify(listing).replace(/"(\w+)":/g, "$1:")},`).join("\n");
}

test("the copied listings are those of the installed genai-prices", async () => {
  await expect(`// Generated from @pydantic/genai-prices (MIT). To update: vitest run -u src/catalog/common-listings.test.ts
// biome-ignore-all format: one model to a line
import type { Listing } from "./listing.js";

export function commonListings(catalog: "anthropic" | "openai"): Listing[] {
  return catalog === "anthropic" ? anthropic() : openai();
}

function anthropic(): Listing[] {
  return [
${lines("anthropic")}
  ];
}

function openai(): Listing[] {
  return [
${lines("openai")}
  ];
}
`).toMatchFileSnapshot("./common-listings.ts");
});
