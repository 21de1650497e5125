// How often AgentSearch finds the right profile in a public collection. The queries are model-labelled.
// Usage, after a build: node packages/bootstrap/bench/search.mjs FOLDER_OF_PLUGINS QUERIES.tsv
import { readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { searchProfiles } from "@covey/core";
import { loadConfiguration } from "../dist/configuration/index.js";

const [folder, queries] = process.argv.slice(2);
if (!folder || !queries) throw new Error("Name a folder of plugins, and a file of queries.");
const pluginDirs = readdirSync(folder).map((name) => join(folder, name));
const { configuration } = await loadConfiguration({ cwd: ".", env: {}, builtIns: [], pluginDirs, discover: false });
const rows = readFileSync(queries, "utf8").trim().split("\n");

const ranks = [];
for (const [query, labels] of rows.map((row) => row.split("\t"))) {
  const found = (await searchProfiles(configuration.profiles, query)).map(({ path }) => basename(path, ".md"));
  const rank = found.findIndex((name) => labels.split("|").includes(name)) + 1;
  if (rank !== 1) console.log(`rank ${rank || "over 10"}: ${query} (first: ${found[0]})`);
  ranks.push(rank);
}
const within = (places) => ranks.filter((rank) => rank >= 1 && rank <= places).length;
console.log(
  `${configuration.profiles.length} profiles, ${ranks.length} queries: first ${within(1)}, top 3 ${within(3)}, top 10 ${within(10)}`,
);
