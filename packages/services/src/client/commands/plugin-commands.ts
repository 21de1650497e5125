import type { SlashCommand } from "@covey/contracts";

/** Each is also called by its short name, if no other command or skill is. */
export function withShortNames(ofPlugins: readonly SlashCommand[], others: readonly SlashCommand[]): SlashCommand[] {
  const shortName = ({ name, plugin = "" }: SlashCommand): string => name.slice(plugin.length + 1);
  const names = [...others.flatMap(({ name, aliases = [] }) => [name, ...aliases]), ...ofPlugins.map(shortName)];
  return ofPlugins.map((command) => {
    const short = shortName(command);
    return names.indexOf(short) === names.lastIndexOf(short) ? { ...command, aliases: [short] } : command;
  });
}
