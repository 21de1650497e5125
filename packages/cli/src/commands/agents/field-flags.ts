import type { FieldValue, ProfileChanges } from "@covey/services";
import type { Command } from "commander";
import { positiveInteger, usageError } from "../../flags.js";

export interface FieldFlags {
  description?: string;
  prompt?: string;
  tools?: string;
  disallowedTools?: string;
  model?: string;
  color?: string;
  maxTurns?: number;
  readOnly?: boolean;
  set?: string[];
  unset?: string[];
}

export function addFieldFlags(command: Command): Command {
  return command
    .option("-d, --description <text>", "when to use this agent")
    .option("--prompt <text>", "its system prompt: the file's body")
    .option("--tools <rules>", "such as 'Read, Grep, Bash(git:*)'; none for none, * for the parent's")
    .option("--disallowed-tools, --disallowedTools <rules>", "tools that it may not use")
    .option("--model <model>", "provider/model[$level], or inherit")
    .option("--color <color>", "for the terminal UI")
    .option("--max-turns <count>", "model calls per run", positiveInteger)
    .option("--read-only", "it cannot change files")
    .option("--set <field=value...>", "any other field; the value is JSON or plain text");
}

/** Undefined if no field was given. */
export function changesIn(flags: FieldFlags): ProfileChanges | undefined {
  const { description, tools, disallowedTools, model, color, maxTurns, readOnly, prompt, set = [], unset = [] } = flags;
  // A blank list inherits every tool, which is not what a script whose variable came out empty meant.
  if (tools?.trim() === "") throw usageError("--tools is empty. Write none for no tools, or '*' for the parent's.");
  const named = Object.entries({ description, tools, disallowedTools, model, color, maxTurns, readOnly });
  const entries = [
    ...named.filter(([, value]) => value !== undefined),
    ...set.map(parseAssignment),
    ...unset.map((field) => [field, null]),
  ];
  return entries.length > 0 || prompt !== undefined ? { fields: Object.fromEntries(entries), prompt } : undefined;
}

function parseAssignment(text: string): [string, FieldValue | null] {
  const [, field, value] = /^\s*([^=\s]+)\s*=(.+)$/s.exec(text) ?? [];
  if (!field || !value?.trim()) throw usageError(`--set needs field=value, not ${JSON.stringify(text)}.`);
  try {
    return [field, JSON.parse(value)];
  } catch {
    return [field, value.trim()];
  }
}
