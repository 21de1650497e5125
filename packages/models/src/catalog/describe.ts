import type { ModelInfo, ProviderSettings } from "@covey/contracts";
import type { DialectName } from "../chat/dialects.js";
import { commonListings } from "./common-listings.js";
import { isClaude, isOpenAi } from "./families.js";
import { leastReasoning, levelsOf } from "./levels.js";
import { familyLimits } from "./limits.js";
import { findListing, type Listing, listedCost } from "./listing.js";

const DEFAULT_WINDOW = 128_000;
const DEFAULT_OUTPUT = 8192;
const LOCAL_SERVERS: readonly unknown[] = ["ollama", "lmstudio", "llamacpp"] satisfies DialectName[];

/** What is known of the place that serves a model. */
interface Seller {
  limits: Pick<ProviderSettings, "contextWindow" | "maxOutputTokens" | "models">;
  /** Its id in genai-prices. */
  catalog?: string;
  /** With no catalog named, one is sought by the name of the API's maker or by its address. */
  maker?: string;
  url?: string;
  /** Its calls are not paid by the token, so list prices do not apply. */
  unmetered?: boolean;
  defaultWindow?: number;
  /** The window with which a local server says that it runs the model. */
  servedWindow?: number;
  dialect?: DialectName;
}

/** A model's limits and list price. The runtime puts the `prices` of settings over the latter. */
export async function describeModel(seller: Seller, modelId: string): Promise<ModelInfo> {
  const listing = await lookUp(seller, modelId);
  const own = seller.limits.models?.[modelId];
  const family = familyLimits(modelId);
  const contextWindow =
    own?.contextWindow ??
    seller.limits.contextWindow ??
    seller.servedWindow ??
    listing?.context_window ??
    seller.defaultWindow ??
    family.window ??
    DEFAULT_WINDOW;
  const chosen = own?.maxOutputTokens ?? seller.limits.maxOutputTokens;
  // Servers count the output limit against the window, so it must leave room for the conversation.
  const limit = chosen
    ? Math.min(chosen, contextWindow / 2)
    : Math.min(family.output ?? DEFAULT_OUTPUT, contextWindow / 4);
  return {
    contextWindow,
    maxOutputTokens: Math.ceil(limit),
    leastReasoning: leastReasoning(modelId, LOCAL_SERVERS.includes(seller.dialect)),
    levels: levelsOf(modelId),
    isListed: (listing ?? own ?? seller.servedWindow) !== undefined,
    cost: (usage) => (listing && !seller.unmetered ? listedCost(listing, usage, new Date()) : null),
  };
}

async function lookUp({ catalog, maker, url }: Seller, modelId: string): Promise<Listing | undefined> {
  const providerId = catalog ?? maker;
  if (providerId === "anthropic" || providerId === "openai") return findListing(commonListings(providerId), modelId);
  if (providerId || url?.startsWith("https:")) {
    // The library takes longer to load than the rest of a short run, so the commonest catalogs are copied out of it.
    const { findProvider } = await import("@pydantic/genai-prices");
    const found = findProvider(providerId ? { providerId } : { providerApiUrl: url });
    // A cloud that resells other makers' models lists only those whose price differs.
    const makers = (found?.fallback_model_providers ?? []).map((id) => findProvider({ providerId: id }));
    const listing = findListing(
      [found, ...makers].flatMap((seller) => seller?.models ?? []),
      modelId,
    );
    if (listing || catalog) return listing;
  }
  // A gateway is taken to charge the maker's list price.
  if (isClaude(modelId)) return findListing(commonListings("anthropic"), modelId);
  return isOpenAi(modelId) ? findListing(commonListings("openai"), modelId) : undefined;
}
