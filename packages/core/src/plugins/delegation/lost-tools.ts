import type { Host, Middleware } from "@covey/contracts";
import { diagnose, toolOf } from "@covey/internal";

/** A child that is written to use a tool, and is silently without it, only seems to be bad at its job. */
export function lostTools(host: Host): Middleware {
  const told = new Set<string>();
  return {
    name: "lost tools",
    phase: "result",
    prepare({ request, profile, spec, depth }) {
      if (!request || !profile?.tools || profile.source === "built-in") return;
      const above = request.parent.state.spec;
      const pair = `${above.type} ${profile.name}`;
      if (told.has(pair)) return;
      told.add(pair);
      const own = { allow: [], deny: [...(profile.disallowedTools ?? [])], readOnly: profile.readOnly === true };
      const alone = { ...spec, ceiling: { ...spec.ceiling, ...own } };
      const named = new Set(profile.tools.map(toolOf));
      const isNamed = ({ name, server }: { name: string; server?: string }): boolean =>
        named.has(name) || named.has(`mcp__${server}`) || named.has(`mcp__${server}__*`);
      const { admits } = host.permissions;
      const lost = host
        .tools()
        .filter((tool) => isNamed(tool) && !admits(tool, { spec, depth }) && admits(tool, { spec: alone, depth }));
      if (lost.length === 0) return;
      const message =
        `${profile.name} runs without ${lost.map(({ name }) => name).join(", ")}, which its parent ${above.type} may not use. ` +
        "To pass a tool on without offering it to the parent, list it in the parent's childTools.";
      diagnose(host, "warning", profile.path ?? profile.name, message);
    },
  };
}
