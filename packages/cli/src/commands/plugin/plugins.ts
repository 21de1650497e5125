import { existsSync, readdirSync } from "node:fs";
import { pluginDataFolder, plural } from "@covey/internal";
import * as services from "@covey/services";
import { type Cli, EXIT } from "../../cli.js";
import { formatTable } from "../../table.js";
import { printVerdict, warnOf } from "../diagnostics.js";
import { withSummaries } from "../summaries.js";
import { checkCode } from "./check-code.js";
import { completeOptions, typedOptions } from "./options.js";
import { describeContents, installContextOf, type JsonFlag, rowOf, shortPin } from "./report.js";

export async function install(
  cli: Cli,
  source: string,
  flags: JsonFlag & { force?: boolean; config?: string[] },
): Promise<void> {
  const { force, json } = flags;
  const config = await typedOptions(cli, flags.config);
  const change = await services.installPlugin(source, installContextOf(cli), { force, config });
  if (json) cli.printJson(jsonOf(change), 2);
  else printChange(cli, change);
  await completeOptions(cli, change.plugin.name, { typed: config, isNew: !change.previous, json });
}

export async function setEnabled(cli: Cli, typed: string, enabled: boolean, { json }: JsonFlag): Promise<void> {
  const plugin = await services.setPluginEnabled(typed, enabled, installContextOf(cli).paths.coveyHome);
  if (json) cli.printJson({ ...rowOf(plugin), status: enabled ? "enabled" : "disabled" }, 2);
  else cli.print(`${enabled ? "Enabled" : "Disabled"} ${plugin.name}. Sessions that are open keep what they loaded.`);
  if (enabled) await completeOptions(cli, plugin.name, { isNew: false, json });
}

export async function list(cli: Cli, { json }: JsonFlag): Promise<void> {
  const { plugins, diagnostics } = await services.listInstalledPlugins(installContextOf(cli).paths.coveyHome);
  if (json) return cli.printJson({ plugins: plugins.map(rowOf), diagnostics }, 2);
  warnOf(cli, diagnostics);
  if (plugins.length === 0) return cli.print(`No plugin is installed. Install one: ${cli.name} plugin install SOURCE`);
  const rows = plugins.map(({ name, version = "-", pin, source, disabled }) => [
    disabled ? `${name} (disabled)` : name,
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
    if (result.status === "updated") await completeOptions(cli, result.plugin.name, { isNew: false });
  }
  if (json) cli.printJson({ plugins: results }, 2);
  else if (results.length === 0) cli.print("No plugin is installed.");
}

export async function remove(cli: Cli, typed: string, { json, purge }: JsonFlag & { purge?: boolean }): Promise<void> {
  const { coveyHome } = installContextOf(cli).paths;
  const name = await services.removePlugin(typed, coveyHome, { purge });
  const data = pluginDataFolder(coveyHome, name);
  const hasData = existsSync(data) && readdirSync(data).length > 0;
  if (json) cli.printJson({ name, status: "removed" }, 2);
  else cli.print(`Removed ${name}.${hasData ? ` Its data stays in ${data}.` : ""}`);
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
  if (plugin.disabled) cli.print(`  It is disabled. To use it: ${cli.name} plugin enable ${plugin.name}`);
  warnOf(cli, diagnostics);
}

function jsonOf({ status, plugin, previous, contents, diagnostics }: services.PluginChange): object {
  return { ...rowOf(plugin), status, previous: previous ? rowOf(previous) : null, contents, diagnostics };
}

const titleOf = ({ name, version }: { name: string; version?: string }): string =>
  version ? `${name} ${version}` : name;
