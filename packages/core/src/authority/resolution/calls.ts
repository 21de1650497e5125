import { type Access, CoveyError, type Profile, type Shell, type Skill } from "@covey/contracts";
import type { Act, Call, ToolFacts } from "../acts.js";
import { fileAct, type Lookup } from "./files.js";
import { shellActs } from "./shell-line.js";

/** A call as a whole, for a tool that does not say what it touches. */
export function wholeCall(tool: ToolFacts): Call {
  return { tool, acts: [{ kind: "tool" }] };
}

/** Looks up all that the judgement of one access needs. */
export async function resolveCall(access: Access, lookup: Lookup, shell: Shell): Promise<Call> {
  const { tool, configuration } = lookup;
  switch (access.kind) {
    case "read":
      return { tool, acts: [await fileAct("read", "tool", access.path, lookup)] };
    case "write":
      return { tool, acts: [await fileAct("write", "tool", access.path, lookup, access.ofLink)] };
    case "fetch":
      return { tool, acts: [fetchAct(access.url)] };
    case "agent":
      return { tool, acts: [namedAct("agent", access.name, configuration.profiles)] };
    case "skill":
      return { tool, acts: [namedAct("skill", access.name, configuration.skills)] };
    case "workflow":
      return { tool, acts: [access] };
    case "shell": {
      const sandboxExists = (await shell.sandboxStatus()).kind !== "none";
      const leaveSandbox = access.leaveSandbox === true;
      const { builds, latitude } = lookup.authority;
      const isContained = sandboxExists && !leaveSandbox && (builds || latitude === "auto");
      const acts = await shellActs(access.command, access.cwd, lookup, isContained);
      const line = access.command.trim();
      return {
        tool,
        acts: acts.length > 0 ? acts : [{ kind: "tool" }],
        shell: { line, leaveSandbox, sandboxExists },
      };
    }
  }
}

function namedAct(kind: "agent" | "skill", asked: string, all: readonly (Profile | Skill)[]): Act {
  const known = all.find(({ name }) => name === asked) ?? all.find(({ aliases }) => aliases.includes(asked));
  const rootOnly = known !== undefined && "rootOnly" in known && known.rootOnly === true;
  return { kind, name: known?.name ?? asked, aliases: known?.aliases ?? [], rootOnly };
}

function fetchAct(address: string): Act {
  const url = URL.canParse(address) ? new URL(address) : undefined;
  if (!url?.hostname) {
    throw new CoveyError(`${JSON.stringify(address)} is not a web address. Give one that starts with https://.`);
  }
  const port = url.port || (url.protocol === "http:" ? "80" : "443");
  return { kind: "fetch", host: url.hostname.replace(/\.+$/, ""), port };
}
