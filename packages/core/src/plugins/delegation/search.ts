import type { Profile } from "@covey/contracts";
import { looseName, searchTerm, searchWords } from "@covey/internal";
import type MiniSearch from "minisearch";

const MAX_RESULTS = 10;
/** Shared out among the profiles, so that thousands of them take no longer to index than hundreds. */
const INDEXED_PROMPT_CHARS = 4_000_000;

/** An index belongs to one list of profiles, and goes with it. */
const indexes = new WeakMap<readonly Profile[], Promise<MiniSearch>>();

/** The ten enabled profiles that best match the words of a task, best first. */
export async function searchProfiles(profiles: readonly Profile[], query: string): Promise<Profile[]> {
  const index = indexes.get(profiles) ?? buildIndex(profiles);
  indexes.set(profiles, index);
  const ranked = (await index)
    .search(query.slice(0, 2000))
    // MiniSearch multiplies by the number of words matched, which favours long prompts over apt ones.
    .map(({ id, score, queryTerms }) => ({ id, score: score / queryTerms.length }))
    .sort((a, b) => b.score - a.score)
    .flatMap(({ id }) => profiles[id] ?? []);
  const wanted = looseName(query);
  const named = profiles.filter(
    ({ name, enabled }) => enabled && [name, bareName(name)].some((each) => looseName(each) === wanted),
  );
  return [...new Set([...named, ...ranked])].slice(0, MAX_RESULTS);
}

async function buildIndex(profiles: readonly Profile[]): Promise<MiniSearch> {
  const { default: MiniSearch } = await import("minisearch");
  const index = new MiniSearch({
    fields: ["name", "plugin", "description", "prompt"],
    tokenize: searchWords,
    processTerm: searchTerm,
    searchOptions: {
      boost: { name: 1, plugin: 0.3, description: 1, prompt: 2 },
      prefix: (term) => term.length > 3,
      fuzzy: (term) => (term.length > 5 ? 1 : false),
    },
  });
  const promptChars = Math.min(20_000, INDEXED_PROMPT_CHARS / profiles.length);
  profiles.forEach(({ name, description, prompt, enabled }, id) => {
    const plugin = name.slice(0, -bareName(name).length);
    if (enabled) index.add({ id, name: bareName(name), plugin, description, prompt: prompt.slice(0, promptChars) });
  });
  return index;
}

function bareName(name: string): string {
  return name.slice(name.indexOf(":") + 1);
}
