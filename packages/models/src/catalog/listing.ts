import type { Usage } from "@covey/contracts";
import type { ConditionalPrice, MatchLogic, ModelInfo, ModelPrice } from "@pydantic/genai-prices";

/** What Covey needs of a model's entry in genai-prices. */
export type Listing = Pick<ModelInfo, "match" | "context_window" | "prices">;

export function findListing(listings: readonly Listing[], modelId: string): Listing | undefined {
  const find = (id: string): Listing | undefined => listings.find((listing) => matches(listing.match, id));
  const id = modelId.toLowerCase();
  return find(id) ?? find(id.replace(/-(20\d\d)(\d\d)(\d\d)(?=$|[-:])/, "-$1-$2-$3"));
}

function matches(rule: MatchLogic, id: string): boolean {
  if ("or" in rule) return rule.or.some((inner) => matches(inner, id));
  if ("and" in rule) return rule.and.every((inner) => matches(inner, id));
  if ("equals" in rule) return id === rule.equals.toLowerCase();
  if ("starts_with" in rule) return id.startsWith(rule.starts_with.toLowerCase());
  if ("ends_with" in rule) return id.endsWith(rule.ends_with.toLowerCase());
  if ("contains" in rule) return id.includes(rule.contains.toLowerCase());
  return new RegExp(rule.regex).test(id);
}

/** The dollars that one call costs. It equals the library's `calcPrice`, without its checks on every call. */
export function listedCost(listing: Listing, usage: Usage, now: Date): number {
  const prices = pricesAt(listing.prices, now);
  const size = usage.input + usage.cacheRead + usage.cacheWrite;
  const rate = (price: ModelPrice[string]): number =>
    typeof price === "object" ? (price.tiers.findLast((tier) => size > tier.start)?.price ?? price.base) : (price ?? 0);
  const perMillion =
    usage.input * rate(prices.input_mtok) +
    usage.cacheRead * rate(prices.cache_read_mtok ?? prices.input_mtok) +
    usage.cacheWrite * rate(prices.cache_write_mtok ?? prices.input_mtok) +
    usage.output * rate(prices.output_mtok);
  return perMillion / 1e6 + rate(prices.requests_kcount) / 1e3;
}

function pricesAt(prices: Listing["prices"], now: Date): ModelPrice {
  if (!Array.isArray(prices)) return prices;
  return (prices.findLast(({ constraint }) => applies(constraint, now)) ?? prices[0])?.prices ?? {};
}

function applies(constraint: ConditionalPrice["constraint"], now: Date): boolean {
  if (!constraint) return true;
  if (constraint.type === "start_date") return now >= new Date(constraint.start_date);
  const time = now.getTime() % 86_400_000;
  const [start, end] = [timeOfDay(constraint.start_time), timeOfDay(constraint.end_time)];
  return end < start ? time >= start || time < end : time >= start && time < end;
}

function timeOfDay(text: string): number {
  return (Date.parse(`1970-01-02T${text}`) + 86_400_000) % 86_400_000;
}
