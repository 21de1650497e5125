import { plural } from "@covey/internal";
import * as services from "@covey/services";
import { type Cli, EXIT } from "../../cli.js";
import { formatTable } from "../../table.js";
import { withSummaries } from "../agents/summaries.js";
import { printVerdict, warnOf } from "../agents/verdict.js";
import { checkCode } from "./check-code.js";
import { describeContents, installContextOf, type JsonFlag, rowOf, shortPin } from "./report.js";

export async function install(cli: Cli, source: string, flags: JsonFlag & { force?: boolean }): Promise<void> {
  const change = await services.installPlugin(source, installContextOf(cli), { force: flags.force });
  if (flags.json) cli.printJson(jsonOf(change), 2);
  else printChange(cli, change);
}

export async function list(cli: Cli, { json }: JsonFlag): Promise<void> {
  const { plugins, diagnostics } = await services.listInstalledPlugins(installContextOf(cli).paths.coveyHome);
  if (json) return cli.printJson({ plugins: plugins.map(rowOf), diagnostics }, 2);
  warnOf(cli, diagnostics);
  if (plugins.length === 0) return cli.print(`No plugin is installed. Install one: ${cli.name} plugin install SOURCE`);
  const rows = plugins.map(({ name, version = "-", pin, source }) => [
    name,
    version,
    shortPin(pin),
    services.describeSource(source),
  ]);
  return cli.print(formatTable(withSummaries([["NAME", "VERSION", "PIN", "SOURCE"], ...rows])));
}

export async function update(cli: Cli, name: string | undefined, { json }: JsonFlag): Promise<void> {
  const results: object[] = [];
  for await (const result of services.updatePlugins(installContextOf(cli), name)) {
    if (result.status === "failed") cli.exitCode = EXIT.failure;
    results.push(result.status === "failed" ? result : jsonOf(result));
    if (json) continue;
    if (result.status === "failed") cli.warn(`${result.name} stays as it was. ${result.error}`);
    else printChange(cli, result);
  }
  if (json) cli.printJson({ plugins: results }, 2);
  else if (results.length === 0) cli.print("No plugin is installed.");
}

export async function remove(cli: Cli, typed: string, { json }: JsonFlag): Promise<void> {
  const name = await services.removePlugin(typed, installContextOf(cli).paths.coveyHome);
  if (json) cli.printJson({ name, status: "removed" }, 2);
  else cli.print(`Removed ${name}.`);
}

export async function validate(cli: Cli, target: string, { json, code }: JsonFlag & { code: boolean }): Promise<void> {
  const { diagnostics, ...found } = await services.validatePlugin(target, installContextOf(cli).paths);
  for (const { name, folder, contents } of found.plugins) {
    if (!contents.code) continue;
    // A marketplace's plugins are not loaded, since the user has not chosen to run their code.
    if (code && !found.marketplace) diagnostics.push(...(await checkCode(cli, folder, contents.code)));
    else diagnostics.push({ path: folder, severity: "info", message: `The code of ${name} was not run or checked.` });
  }
  for (const plugin of json ? [] : found.plugins)
    cli.print([titleOf(plugin), ...describeContents(plugin.contents)].join("\n"));
  const checked = found.marketplace
    ? `${plural(found.plugins.length, "plugin")} in the marketplace ${found.marketplace}`
    : target;
  printVerdict(cli, diagnostics, `Checked ${checked === "." ? "this folder" : checked}`, json ? found : undefined);
}

function printChange(cli: Cli, { status, plugin, previous, contents, diagnostics }: services.PluginChange): void {
  if (status === "unchanged") {
    cli.print(`${titleOf(plugin)} is up to date.`);
    return;
  }
  const pinned = (each: services.Installed): string => `${titleOf(each)} (${shortPin(each.pin)})`;
  const replacing = previous && previous.pin !== plugin.pin ? `, in place of ${pinned(previous)}` : "";
  cli.print([`Installed ${pinned(plugin)}${replacing}.`, ...describeContents(contents)].join("\n"));
  warnOf(cli, diagnostics);
}

function jsonOf({ status, plugin, previous, contents, diagnostics }: services.PluginChange): object {
  return { ...rowOf(plugin), status, previous: previous ? rowOf(previous) : null, contents, diagnostics };
}

const titleOf = ({ name, version }: { name: string; version?: string }): string =>
  version ? `${name} ${version}` : name;
