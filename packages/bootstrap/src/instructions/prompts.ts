const OPENING =
  "<system-reminder>The user's project has instructions for the files that you are working on. Follow them there, as you do those in your system prompt.";
const CLOSING = "\n</system-reminder>";

export const NOT_YET_WRITTEN =
  "The file was not written yet, since the project has instructions for it that you had not seen. They follow. Write it again, changed as they require.";

export function lateInstruction(path: string, text: string, isCut: boolean): string {
  return `${headingOf(path)}${text}${isCut ? `\n[Cut. The rest is in ${path}.]` : ""}`;
}

export function headingOf(path: string): string {
  return `# Instructions from ${path}\n`;
}

export function reminderOf(instructions: readonly string[]): string {
  return `${OPENING}\n\n${instructions.join("\n\n").replaceAll("</system-reminder>", "&lt;/system-reminder>")}${CLOSING}`;
}

/** A restatement after compaction holds several, among other things. One that was cut short does not count. */
export function remindersWithin(text: string): string[] {
  return text
    .split(OPENING)
    .slice(1)
    .flatMap((rest) => {
      const end = rest.indexOf(CLOSING);
      return end < 0 ? [] : OPENING + rest.slice(0, end + CLOSING.length);
    });
}
