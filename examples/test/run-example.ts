import { execFile } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { type Script, startProviderServer } from "@covey/testing";
import { expect, onTestFinished } from "vitest";

export function scratch(): string {
  const folder = mkdtempSync(join(tmpdir(), "covey-example-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** How to start a built example in an empty folder, with a scripted model in Anthropic's place. */
export async function prepareExample(name: string, script: Script, more: Record<string, string> = {}) {
  const model = await startProviderServer(script);
  onTestFinished(model.close);
  const { ANTHROPIC_API_KEY, ANTHROPIC_BASE_URL } = model.env;
  const env = { PATH: process.env.PATH, HOME: scratch(), ANTHROPIC_API_KEY, ANTHROPIC_BASE_URL, ...more };
  return { file: fileURLToPath(new URL(`../dist/${name}.js`, import.meta.url)), model, cwd: scratch(), env };
}

export async function runExample(name: string, args: string[], script: Script, { input = "", env: more = {} } = {}) {
  const { file, model, cwd, env } = await prepareExample(name, script, more);
  const exit = await new Promise<{ code: unknown; stdout: string; stderr: string }>((resolve) => {
    execFile(process.execPath, [file, ...args], { cwd, env }, (error, stdout, stderr) =>
      resolve({ code: error ? error.code : 0, stdout, stderr }),
    ).stdin?.end(input);
  });
  expect(model.refused).toEqual([]);
  return { ...exit, model, cwd };
}
