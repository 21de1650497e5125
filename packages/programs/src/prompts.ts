import { type Instruction, type Message, textOf } from "@covey/contracts";
import { renderMessages } from "@covey/internal";

const MAX_RECAP_CHARACTERS = 40_000;

export function surroundings(hasNetwork: boolean, canWrite: boolean, instructions: readonly Instruction[]): string {
  return [
    [
      "Another agent has given you this task, and nobody can answer a question. Your last message is all that it reads.",
      `You run in a sandbox${hasNetwork ? "" : " with no network"}${canWrite ? "" : ", and can change no file"}.`,
    ].join(" "),
    ...instructions.map(({ path, text }) => `The user's instructions, from ${path}:\n${text}`),
  ].join("\n\n");
}

/** Programs take a prompt that starts with such a sign for a command of their own, such as `/logout`. */
export function asText(prompt: string): string {
  return /^\s*[/!$]/.test(prompt) ? `A message for you:\n${prompt}` : prompt;
}

export function interrupted(message: string): string {
  const said =
    "You were interrupted, so your last step may not have taken effect. Look at the present state, and go on.";
  return `${said} What you are asked is:\n\n${message}`;
}

/** For a program that cannot load its earlier session. */
export function startedAgain([first, ...later]: readonly Message[], message: string): string {
  const task = textOf(first?.parts ?? []);
  const asked = `${message}\n\n`.startsWith(`${task}\n\n`) ? message.slice(task.length).trim() : message;
  return [
    task,
    "You worked on this before, and have been started again without your memory of that. Your files are as you left them: look at them before you go on.",
    ...(later.length > 0 ? [`A record of it:\n${renderMessages(later, MAX_RECAP_CHARACTERS)}`] : []),
    ...(asked ? [`What you are asked now:\n\n${asked}`] : []),
  ].join("\n\n");
}

export function refusals(reasons: readonly string[]): string {
  return `${reasons.join("\n\n")}\n\nThat is why your call was refused. You have not been stopped: go on with your task.`;
}

export const GO_ON = "Your model call was held up for too long, and may work now. Go on with your task.";
