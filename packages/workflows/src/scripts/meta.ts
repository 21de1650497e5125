import { CoveyError, type WorkflowMeta } from "@covey/contracts";
import { LiteralError, LiteralReader } from "./literal.js";

export const MAX_SCRIPT_BYTES = 1024 * 1024;

const FORM = 'export const meta = { name: "…", description: "…" }';

/** Whether a file means to be a workflow. A folder of them may also hold helpers and tests. */
export function isWorkflow(text: string): boolean {
  return /(?:^|\*\/|;)[^\S\n]*export\s+const\s+meta\b/m.test(text);
}

/** Reads the `meta` that a script begins with, and runs nothing. An error names `file` and the line. */
export function readMeta(text: string, file: string): WorkflowMeta {
  return opening(text, file).meta;
}

/** The script as a function's body. Each line stays where it was. */
export function bodyOf(text: string, file: string): string {
  const { exportAt } = opening(text, file);
  return text.slice(0, exportAt).replace(/^\uFEFF?#!/, "//") + text.slice(exportAt + "export".length);
}

function opening(text: string, file: string): { meta: WorkflowMeta; exportAt: number } {
  const fault = (at: number, message: string): CoveyError =>
    new CoveyError(`${file}:${text.slice(0, at).split("\n").length}: ${message}`, { code: "script" });
  if (Buffer.byteLength(text) > MAX_SCRIPT_BYTES) throw fault(0, "The script is over 1 MB. Pass its data as args.");
  const reader = new LiteralReader(text, /^\uFEFF?#!.*/.exec(text)?.[0].length);
  if (reader.take('"use strict"') || reader.take("'use strict'")) reader.take(";");
  reader.skip();
  const exportAt = reader.at;
  if (!["export", "const", "meta", "="].every((token) => reader.take(token)))
    throw fault(exportAt, `A workflow begins with ${FORM}, in plain JavaScript. Only comments may come before it.`);
  try {
    return { meta: checked(reader.value(), exportAt), exportAt };
  } catch (error) {
    if (!(error instanceof LiteralError)) throw error;
    throw fault(error.at, `meta cannot be read: ${error.message}. Write it as a literal, such as ${FORM}.`);
  }
}

function checked(value: unknown, at: number): WorkflowMeta {
  const { name, description = "", whenToUse, phases = [] }: Record<string, unknown> = Object(value);
  if (typeof name !== "string" || !name.trim()) throw new LiteralError("it has no name", at);
  if (typeof description !== "string") throw new LiteralError("its description is not text", at);
  if (phases !== null && !Array.isArray(phases)) throw new LiteralError("phases is not a list", at);
  return {
    name: name.trim(),
    description: description.trim(),
    ...(typeof whenToUse === "string" && { whenToUse }),
    phases: (phases ?? []).map((phase: unknown) => {
      const { title, detail }: Record<string, unknown> = typeof phase === "string" ? { title: phase } : Object(phase);
      if (typeof title !== "string") throw new LiteralError("a phase has no title", at);
      return { title, ...(typeof detail === "string" && { detail }) };
    }),
  };
}
