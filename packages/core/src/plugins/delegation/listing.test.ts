import type { Profile } from "@covey/contracts";
import { expect, test } from "vitest";
import { describeProfiles } from "./listing.js";
import { searchProfiles } from "./search.js";

function profile(name: string, description: string, more: Partial<Profile> = {}): Profile {
  return { name, description, prompt: "", aliases: [], source: "plugin", enabled: true, ...more };
}

test("a listing gives each enabled profile's tools, the user's own before plugins'", () => {
  const profiles = [
    profile("kit:a", "From a\nplugin", { disallowedTools: ["Bash"] }),
    profile("off", "Disabled", { enabled: false }),
    profile("mine", "Mine", { source: "user", tools: ["Read", "Grep"], readOnly: true }),
    profile("mute", "Talks", { source: "project", tools: [] }),
  ];
  expect(describeProfiles(profiles, 1000)).toEqual({
    text: "- mute: Talks (Tools: none)\n- mine: Mine (Tools: Read, Grep; read-only)\n- kit:a: From a plugin (Tools: all except Bash)",
    complete: true,
  });
});

test("descriptions are shortened before a profile is left out, and the limit holds", () => {
  const many = Array.from({ length: 300 }, (_, i) => profile(`kit:p${i}`, "word ".repeat(500)));
  expect(describeProfiles(many.slice(0, 30), 12_000)).toMatchObject({
    complete: true,
    text: expect.stringContaining("kit:p29: word"),
  });
  const { text, complete } = describeProfiles([...many, profile("mine", "Mine", { source: "user" })], 12_000);
  expect([complete, text.length <= 12_000, text.startsWith("- mine")]).toEqual([false, true, true]);
});

test.each([
  ["optimising slow queries", "db:tuner"],
  ["kubernets rollout", "ops:cluster"],
  ["a C++ template error", "lang:cpp"],
  ["terraform", "ops:cluster"],
  ["tuner", "db:tuner"],
  ["zebra", undefined],
])("a search for %j finds %s", async (query, name) => {
  const profiles = [
    profile("lang:c", "Writes C and fixes each error"),
    profile("lang:cpp", "Writes modern C++"),
    profile("db:old", "Optimizes slow queries", { enabled: false }),
    profile("db:tuner", "Query optimization for databases"),
    profile("ops:cluster", "Runs Kubernetes", { prompt: "You also know Terraform." }),
  ];
  expect((await searchProfiles(profiles, query))[0]?.name).toBe(name);
});
