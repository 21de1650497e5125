// Most reminders are for the model alone. These explain to the person why an agent acts as it does.
const INSTRUCTIONS = /^<system-reminder>The user's project has instructions/;
const INSTRUCTIONS_HEADING = /^# Instructions from (.+)$/gm;
const FAILED_CHECK = /^You are not finished: your check failed\..*?\n<check-output>\n(.*)\n<\/check-output>\n/s;
const HOOK = /^<system-reminder>From one of the user's hooks:\n(.*)\n<\/system-reminder>$/s;

export function reminderRemark(text: string): { tone: "info" | "warning"; text: string; detail?: string } | undefined {
  if (INSTRUCTIONS.test(text)) {
    const paths = [...text.matchAll(INSTRUCTIONS_HEADING)].map(([, path]) => path);
    return { tone: "info", text: `Now following ${paths.join(", ")}` };
  }
  const output = FAILED_CHECK.exec(text)?.[1];
  // Indented, it is code in Markdown whatever it holds.
  if (output !== undefined)
    return { tone: "warning", text: "Its check failed, so it goes on.", detail: output.replace(/^/gm, "    ") };
  const said = hookNote(text);
  return said === undefined ? undefined : { tone: "info", text: said };
}

export function hookNote(text: string): string | undefined {
  const said = HOOK.exec(text)?.[1];
  return said === undefined ? undefined : `A hook said: ${said}`;
}
