import { looseName, withinTypos } from "@covey/internal";

/** Fields that limit an agent. A file in which one of them cannot be read must not load. */
const RESTRICTIONS = [
  "tools",
  "childTools",
  "disallowedTools",
  "permission",
  "permissionMode",
  "readOnly",
  "sandboxed",
  "skills",
  "mcpServers",
  "hooks",
  "isolation",
  "check",
  "writes",
  "maxTurns",
  "maxBudgetUsd",
  "disable",
  "rootOnly",
  "disableModelInvocation",
];

const OTHER_FIELDS = [
  ...[
    "name",
    "description",
    "prompt",
    "instructions",
    "model",
    "thoughtLevel",
    "memory",
    "outputSchema",
    "background",
    "color",
  ],
  ...["injectAgentsMd", "omitClaudeMd", "mode", "kind", "steps", "version"],
  ...["driver", "program", "temperature", "topP", "toolChoice", "maxOutputTokens"],
  ...["allowedTools", "whenToUse", "argumentHint", "userInvocable", "agent", "arguments"],
];

/** One letter from `writes`, and words in their own right. */
const OWN_WORDS = ["write", "writer", "writers"];

const SYNONYMS = {
  effort: "thoughtLevel",
  reasoningEffort: "thoughtLevel",
  deniedTools: "disallowedTools",
  excludeTools: "disallowedTools",
  permissions: "permission",
  maxTokens: "maxOutputTokens",
  maxSteps: "maxTurns",
  disabled: "disable",
  colour: "color",
};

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
  if (OWN_WORDS.includes(loose)) return undefined;
  return [...RESTRICTIONS, "allowedTools"].find((name) =>
    withinTypos(loose, name.toLowerCase(), name.length > 9 ? 2 : 1),
  );
}
