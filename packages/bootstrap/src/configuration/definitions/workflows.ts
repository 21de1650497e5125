import { existsSync } from "node:fs";
import { type Diagnostic, messageOf, type SavedWorkflow } from "@covey/contracts";
import type { Origin } from "@covey/core";
import { isWorkflow, readMeta } from "@covey/workflows";
import { tryReadText, walkFiles } from "../files.js";
import { type Guarded, grantClaim, newlyRead } from "../trust/claims.js";

type Owner = Pick<Origin, "source" | "pluginName" | "pluginRoot">;

const SCRIPT = /\.m?js$/i;

/** The scripts in these folders, by their `meta`. Nothing of them is run. */
export function readWorkflows(places: readonly string[], owner: Owner, diagnostics: Diagnostic[]): SavedWorkflow[] {
  const { source, pluginName, pluginRoot } = owner;
  const files = places.flatMap((place) =>
    existsSync(place) ? walkFiles(place, { diagnostics, within: pluginRoot }) : [],
  );
  const seen = new Set<string>();
  return files.flatMap(({ path, real }) => {
    const text = SCRIPT.test(path) && !seen.has(real) ? tryReadText(path, diagnostics) : undefined;
    seen.add(real);
    if (text === undefined) return [];
    try {
      const meta = readMeta(text, path);
      const name = pluginName ? `${pluginName}:${meta.name}` : meta.name;
      const stem = /[^\\/]*(?=\.m?js$)/i.exec(path)?.[0] ?? meta.name;
      const aliases = [
        meta.name,
        meta.name.replace(/\s+/g, "-"),
        stem,
        ...(pluginName ? [`${pluginName}:${stem}`] : []),
      ];
      return { ...meta, name, aliases, source, path, text, trusted: true };
    } catch (error) {
      const [, line, message] = /^:(\d+): (.*)/s.exec(messageOf(error).slice(path.length)) ?? [];
      const severity = isWorkflow(text) ? "error" : "info";
      diagnostics.push({ path, line: Number(line), severity, message: `Skipped: ${message}` });
      return [];
    }
  });
}

/**
 * A script has no authority, so one that is named runs without trust, as a project's command does. Trust lets it speak
 * to the model, take a name from another workflow, and be approved by name. An edit to its body needs none anew.
 */
export function guardWorkflow(workflow: SavedWorkflow): Guarded<SavedWorkflow> {
  const { name, description, whenToUse, path = "" } = workflow;
  // Stored trust has a digest of these words, so the person is shown others.
  const claim = grantClaim(path, `workflow ${name} is offered to the model`, [description, whenToUse]);
  return newlyRead({
    claims: [{ ...claim, summary: `offering workflow ${name} to the model (running it by name needs no trust)` }],
    trusted: workflow,
    untrusted: { ...workflow, trusted: false },
  });
}

/** Of those with one name the first wins, and one that waits for trust comes last. An alias holds if no other wants it. */
export function settleWorkflows(all: readonly SavedWorkflow[], diagnostics: Diagnostic[]): SavedWorkflow[] {
  const byName = new Map<string, SavedWorkflow>();
  // What comes with Covey gives way even then, as the person may have saved a `review` before there was one.
  const rank = ({ source, trusted }: SavedWorkflow): number => (source === "built-in" ? 2 : trusted ? 0 : 1);
  for (const workflow of all.toSorted((a, b) => rank(a) - rank(b))) {
    const { name, path, source, trusted } = workflow;
    const winner = byName.get(name);
    if (!winner) byName.set(name, workflow);
    else if (path && (winner.source === source || !trusted)) {
      const message = `Not used: the name ${name} is taken by ${winner.path}. Rename one to use both.`;
      diagnostics.push({ path, severity: "warning", message });
    }
  }
  const winners = [...byName.values()];
  return winners.map((workflow) => {
    const isFree = (alias: string): boolean =>
      !byName.has(alias) && winners.every((other) => other === workflow || !other.aliases.includes(alias));
    return { ...workflow, aliases: [...new Set(workflow.aliases)].filter(isFree) };
  });
}
