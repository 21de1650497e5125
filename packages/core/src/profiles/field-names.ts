/** Fields that limit an agent. A file in which one of them cannot be read must not load. */
const RESTRICTIONS = [
  "tools",
  "disallowedTools",
  "permission",
  "permissionMode",
  "readOnly",
  "sandboxed",
  "skills",
  "mcpServers",
  "hooks",
  "isolation",
  "maxTurns",
  "maxBudgetUsd",
  "disable",
  "rootOnly",
  "disableModelInvocation",
];

const OTHER_FIELDS = [
  ...["name", "description", "prompt", "model", "thoughtLevel", "memory", "outputSchema", "background", "color"],
  ...["injectAgentsMd", "omitClaudeMd", "mode", "kind", "steps", "temperature", "version"],
  ...["allowedTools", "whenToUse", "argumentHint", "userInvocable", "agent"],
];

const SYNONYMS = {
  effort: "thoughtLevel",
  reasoningEffort: "thoughtLevel",
  deniedTools: "disallowedTools",
  excludeTools: "disallowedTools",
  permissions: "permission",
  maxSteps: "maxTurns",
  disabled: "disable",
  colour: "color",
};

/** Lower case, without spaces, `-` and `_`: the form in which spellings of a name are compared. */
export function looseName(name: string): string {
  return name
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[\s_\-\p{Cf}]/gu, "");
}

const FIELDS: ReadonlyMap<string, string> = new Map([
  ...[...RESTRICTIONS, ...OTHER_FIELDS].map((name) => [name.toLowerCase(), name] as const),
  ...Object.entries(SYNONYMS).map(([key, name]) => [key.toLowerCase(), name] as const),
]);

/** The field that a key means, however it is cased or hyphenated. */
export function fieldNamed(key: string): string | undefined {
  return FIELDS.get(key) ?? FIELDS.get(looseName(key));
}

export function isRestriction(name: string | undefined): boolean {
  return name === "allowedTools" || (name !== undefined && RESTRICTIONS.includes(name));
}

/** The restriction that an unknown key is probably a misspelling of. */
export function restrictionResembling(key: string): string | undefined {
  const loose = looseName(key);
  return [...RESTRICTIONS, "allowedTools"].find((name) =>
    withinTypos(loose, name.toLowerCase(), name.length > 9 ? 2 : 1),
  );
}

/** Whether at most `typos` added, lost, changed or swapped letters part two words. */
export function withinTypos(a: string, b: string, typos: number): boolean {
  if (a === b) return true;
  if (typos === 0 || Math.abs(a.length - b.length) > typos) return false;
  let same = 0;
  while (a[same] === b[same]) same++;
  const skipping = (inA: number, inB: number): boolean =>
    withinTypos(a.slice(same + inA), b.slice(same + inB), typos - 1);
  const swapped = a[same] === b[same + 1] && a[same + 1] === b[same];
  return skipping(1, 1) || skipping(1, 0) || skipping(0, 1) || (swapped && skipping(2, 2));
}
