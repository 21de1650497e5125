const BLOCK = /(?<=^(.*)\n\n)```(\w*)\n([\s\S]*?)^```$/gm;
const SAVE_AS = /[Ss]ave (?:this|it) as `([^`]+)`:$/;
/** A command goes on over the lines that end with a backslash, and its output lasts until the next command. */
const COMMAND = /^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)/gm;

/** What a page tells its reader to do, in order: `{file, text}` to save, or `{command, shown, exitCode}` to run. */
export function stepsOf(page) {
  const lineAt = (index) => page.slice(0, index).split("\n").length;
  const steps = [...page.matchAll(BLOCK)].flatMap(({ 1: lead, 2: language, 3: text, index }) => {
    const firstLine = lineAt(index) + 1;
    const file = SAVE_AS.exec(lead)?.[1];
    if (file) return [{ line: firstLine, file, text }];
    if (language !== "console") return [];
    return [...text.matchAll(COMMAND)].map(({ 1: command, 2: shown, index: offset }) => ({
      line: firstLine + text.slice(0, offset).split("\n").length - 1,
      command,
      shown,
      exitCode: Number(/# exits with (\d+)$/.exec(command)?.[1] ?? 0),
    }));
  });
  const prompts = page.match(/^\s*\$ /gm)?.length ?? 0;
  const found = steps.filter(({ command }) => command).length;
  if (found !== prompts) throw new Error(`${prompts - found} of its commands are not in a console block of their own.`);
  return steps;
}
