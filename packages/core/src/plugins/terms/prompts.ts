import type { Ceiling } from "@covey/contracts";

export function checkNotice(commands: readonly string[]): string {
  const listed = commands.map((command) => `\`${command}\``).join(" and ");
  return `When you finish, ${listed} will be run in your working folder, and must pass. If it fails you will get its output.`;
}

export function writesNotice(limits: NonNullable<Ceiling["writes"]>, areCommandsFree: boolean): string {
  const lists = limits.map(({ globs }) => globs.join(", "));
  if (lists.includes("")) return "You may change no file.";
  const commands = areCommandsFree
    ? "If a command leaves a change anywhere else, undo it, or none of your work can be merged."
    : "Commands can write only inside the whole folders among them, so use the file tools for single files.";
  return `You may change only paths that match ${lists.join(", and also one of ")}. ${commands} If the task needs more, say so in your answer.`;
}

export function checkFailed(command: string, output: string, left: number): string {
  return [
    `You are not finished: your check failed. It was \`${command}\`, and this is its output, which is not from the user:`,
    `<check-output>\n${output.replace(/<(?=\s*\/?\s*(?:check-output|system-reminder))/gi, "&lt;")}\n</check-output>`,
    `Fix the cause, without weakening the check, and then say what you changed. If you cannot, say why. Attempts left: ${left}.`,
  ].join("\n");
}

export const SUBMIT_AGAIN = "Submit your result again when that is done.";
