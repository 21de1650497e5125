import { CoveyError, messageOf } from "@covey/contracts";
import { plural } from "@covey/internal";
import * as services from "@covey/services";
import { type Cli, EXIT } from "../../cli.js";
import { formatTable } from "../../table.js";
import { warnOf } from "../diagnostics.js";
import { withSummaries } from "../summaries.js";
import { installContextOf, type JsonFlag, rowOf, shortPin } from "./report.js";

export async function add(cli: Cli, source: string, { json, force }: JsonFlag & { force?: boolean }): Promise<void> {
  const { marketplace, diagnostics } = await services.addMarketplace(source, installContextOf(cli), { force });
  if (json) return cli.printJson({ ...jsonOf(marketplace), diagnostics }, 2);
  const { name, plugins } = marketplace;
  cli.print(`Added ${name}, with ${plural(plugins.length, "plugin")}.`);
  cli.print(`  See them:     ${cli.name} plugin marketplace list ${name}`);
  cli.print(`  Install one:  ${cli.name} plugin install ${plugins[0]?.name ?? "NAME"}@${name}`);
  return warnOf(cli, diagnostics);
}

export async function list(cli: Cli, name: string | undefined, { json }: JsonFlag): Promise<void> {
  const { marketplaces: all, diagnostics } = await services.listMarketplaces(installContextOf(cli).paths.coveyHome);
  const marketplaces = all.filter((marketplace) => name === undefined || marketplace.name === name);
  const [first] = marketplaces;
  if (name !== undefined && !first) {
    throw new CoveyError(`No marketplace is called "${name}". See them: ${cli.name} plugin marketplace list`);
  }
  if (json) return cli.printJson({ marketplaces: marketplaces.map(jsonOf), diagnostics }, 2);
  warnOf(cli, diagnostics);
  if (!first) return cli.print(`No marketplace is added. Add one: ${cli.name} plugin marketplace add SOURCE`);
  if (name !== undefined) {
    const rows = first.plugins.map(({ name, version = "-", description = "" }) => [name, version, description]);
    return cli.print(formatTable(withSummaries([["NAME", "VERSION", "DESCRIPTION"], ...rows])));
  }
  const rows = marketplaces.map(({ name, plugins, pin, source }) => [
    name,
    String(plugins.length),
    shortPin(pin),
    services.describeSource(source),
  ]);
  return cli.print(formatTable([["NAME", "PLUGINS", "PIN", "SOURCE"], ...rows]));
}

export async function update(cli: Cli, only: string | undefined, { json }: JsonFlag): Promise<void> {
  const context = installContextOf(cli);
  const { marketplaces } = await services.listMarketplaces(context.paths.coveyHome);
  const results: object[] = [];
  for (const name of only === undefined ? marketplaces.map((marketplace) => marketplace.name) : [only]) {
    try {
      const { marketplace, previous } = await services.updateMarketplace(name, context);
      const status = previous?.pin === marketplace.pin ? "unchanged" : "updated";
      results.push({ ...jsonOf(marketplace), status });
      const state = status === "updated" ? `is now at ${shortPin(marketplace.pin)}` : "is up to date";
      if (!json) cli.print(`${name} ${state}, with ${plural(marketplace.plugins.length, "plugin")}.`);
    } catch (error) {
      cli.exitCode = EXIT.failure;
      results.push({ name, status: "failed", error: messageOf(error) });
      if (!json) cli.warn(`${name} was not updated. ${messageOf(error)}`);
    }
  }
  if (json) cli.printJson({ marketplaces: results }, 2);
  else if (results.length === 0) cli.print("No marketplace is added.");
}

export async function remove(cli: Cli, name: string, { json }: JsonFlag): Promise<void> {
  const plugins = await services.removeMarketplace(name, installContextOf(cli).paths.coveyHome);
  if (json) return cli.printJson({ name, status: "removed", stillInstalled: plugins }, 2);
  const staying = plugins.length > 0 ? ` These stay installed, and no longer update: ${plugins.join(", ")}.` : "";
  return cli.print(`Removed ${name}.${staying}`);
}

function jsonOf(marketplace: services.Marketplace): object {
  const { version: _version, ...row } = rowOf(marketplace);
  return { ...row, plugins: marketplace.plugins };
}
