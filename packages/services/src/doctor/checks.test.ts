import { testCovey } from "@covey/testing";
import { expect, onTestFinished, test } from "vitest";
import { checkSetup } from "./checks.js";

test("each check gives a finding, also one that throws, and the store is left as it was", async () => {
  const { session, ports, close } = await testCovey({ configuration: { awaitingTrust: ["a hook"] } });
  onTestFinished(close);
  const configuration = { ...session.configuration, settings: { ...session.configuration.settings, model: undefined } };
  const findings = await checkSetup(
    { configuration, ports, providers: () => [], checkModel() {} },
    {
      command: "acme",
      modelAdvice: "Get a key.",
      probeRipgrep: () => Promise.reject(new Error("It crashed.")),
      probeServers: async () => ({ servers: [] }),
    },
  );
  expect(Object.fromEntries(findings.map((finding) => [finding.name, finding]))).toMatchObject({
    providers: { status: "warning", advice: "Get a key." },
    git: { status: "warning", found: "git cannot be run." },
    ripgrep: { status: "error", found: "It crashed." },
    trust: { status: "warning", advice: "Review them with `acme trust`." },
    store: { status: "ok" },
  });
  expect((await ports.store.list()).map(({ id }) => id)).toEqual([session.id]);
});

test("programs are looked for, and a missing one is a warning only if something names it", async () => {
  const { session, ports, close } = await testCovey();
  onTestFinished(close);
  await ports.files.write("/tools/gemini", "");
  const examine = async (programs) => {
    const configuration = { ...session.configuration, settings: { ...session.configuration.settings, programs } };
    const findings = await checkSetup({ configuration, ports, providers: () => [] }, { env: { PATH: "/tools" } });
    return findings.find(({ name }) => name === "programs");
  };
  expect(await examine({})).toMatchObject({
    status: "ok",
    found: expect.stringContaining("codex: not found\ngemini: /tools/gemini"),
  });
  expect(await examine({ codex: {}, mine: {} })).toMatchObject({
    status: "warning",
    advice: expect.stringMatching(/npm install -g @agentclientprotocol\/codex-acp.*programs.mine.command/s),
  });
});
