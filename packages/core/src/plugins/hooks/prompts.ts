export function fromHook(text: string): string {
  return `<system-reminder>From one of the user's hooks:\n${text}\n</system-reminder>`;
}
