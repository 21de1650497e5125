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
