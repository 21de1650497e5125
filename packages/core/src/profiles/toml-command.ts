import { messageOf } from "@covey/contracts";
import type { Field } from "./document.js";
import { fieldsOf } from "./field-reader.js";

/** A command of Gemini CLI: `prompt`, and perhaps `description`. */
export async function readTomlCommand(
  text: string,
): Promise<{ fields: Field[]; body: string } | { problem: string; line: number }> {
  const { parse, TomlError } = await import("smol-toml");
  try {
    const { prompt, description } = parse(text.replace(/^\ufeff/, "").replace(/\r\n?/g, "\n"));
    if (typeof prompt !== "string" || prompt.trim() === "")
      return { problem: 'it needs a prompt, as in prompt = "Review {{args}}".', line: 1 };
    return { fields: fieldsOf({ description }), body: prompt };
  } catch (error) {
    const fault = messageOf(error)
      .split("\n")[0]
      ?.replace(/^Invalid TOML document: /, "");
    return { problem: `it is not valid TOML (${fault}).`, line: error instanceof TomlError ? error.line : 1 };
  }
}
