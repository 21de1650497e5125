import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { ProviderSettings } from "@covey/contracts";
import { expect, onTestFinished, test, vi } from "vitest";
import { type Answer, ask, greet, KEY, respond, serve } from "../../test/harness.js";
import { createProviders, providerKeys } from "../index.js";
import { runKeyCommand } from "./key-command.js";

const env = { PATH: process.env.PATH };
const COUNTING = 'echo >> runs; echo "token-number-$(grep -c "" runs)"';

async function withCommand(answer: Answer, own: ProviderSettings) {
  const cwd = mkdtempSync(join(tmpdir(), "covey-key-"));
  onTestFinished(() => rmSync(cwd, { recursive: true }));
  const sources = {
    env,
    commandFolders: new Map([["mine", cwd]]),
    settings: { providers: { mine: { baseUrl: (await serve(answer)).url, ...own } } },
  };
  const keys = providerKeys(sources);
  const provider = createProviders({ ...sources, keys }).find(({ name }) => name === "mine");
  if (!provider) throw new Error("no provider");
  return { provider, keys, runs: () => readFileSync(join(cwd, "runs")).length };
}

test.each([401, 403])("a command runs once for all calls, and once more after a %i", async (status) => {
  const answer: Answer = (response, request) =>
    (request.headers.authorization === "Bearer token-number-2" ? greet : respond(status, "expired"))(response, request);
  const { provider, keys, runs } = await withCommand(answer, { apiKeyCommand: COUNTING });
  await Promise.all(Array.from({ length: 20 }, () => ask(provider)));
  expect([runs(), keys.values()]).toEqual([2, ["token-number-1", "token-number-2"]]);
});

const NOW = Date.UTC(2030, 0);
const jwt = (seconds: number): string =>
  `e30.${Buffer.from(JSON.stringify({ exp: NOW / 1000 + seconds })).toString("base64url")}.x`;

test.each<[string, ProviderSettings, number]>([
  ["apiKeyTtlMs", { apiKeyCommand: COUNTING, apiKeyTtlMs: 550_000 }, 2],
  ["its own expiry", { apiKeyCommand: `echo >> runs; echo ${jwt(600)}` }, 2],
  ["no expiry that can be believed", { apiKeyCommand: `echo >> runs; echo ${jwt(-5)}` }, 1],
])("with %s, a token is replaced when its time is up", async (_, own, expected) => {
  vi.useFakeTimers({ toFake: ["Date"], now: NOW });
  onTestFinished(() => void vi.useRealTimers());
  const { provider, runs } = await withCommand(greet, own);
  await ask(provider);
  vi.setSystemTime(NOW + 500_000);
  await ask(provider);
  expect(runs()).toBe(1);
  vi.setSystemTime(NOW + 560_000);
  await Promise.all([ask(provider), ask(provider)]);
  expect(runs()).toBe(expected);
});

test.each([
  `printf '\\357\\273\\277${KEY}\\r\\n\\n'`,
  `echo Bearer ${KEY}`,
  `echo note >&2; echo ${KEY}`,
  `sleep 2 & echo ${KEY}`,
])("%s gives the key", async (command) => expect(await runKeyCommand(command, { env }, 1500)).toBe(KEY));

test.each([
  [`set -x; echo ${KEY}; echo 'Please log in' >&2; exit 3`, /code 3.*Please log in/],
  ["true", /no key/],
  [`echo Updating; echo ${KEY}`, /key alone/],
  [`echo '{"token":"${KEY}"}'`, /key alone/],
  [`yes ${KEY}`, /far more/],
  ["no-such-program-here", /127.*not found/],
])("%s fails without showing its output", async (command, reason) => {
  const message = await runKeyCommand(command, { env }).catch(String);
  expect(message).toMatch(reason);
  expect(message).not.toContain(KEY);
});

test("a command that hangs is ended", async () => {
  await expect(runKeyCommand("sleep 600 | cat", { env }, 50)).rejects.toThrow("did not end");
});
