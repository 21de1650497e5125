// Follows the README and each guide as a reader would, with the tarballs in dist/ and a scripted model.
// It needs the network, for npm, and a sandbox. CONTRIBUTING.md says how a guide is written.
// usage: node scripts/check-guides.mjs [--print] [PAGE...]
import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { parseArgs } from "node:util";
import { startProviderServer } from "../packages/testing/dist/index.js";
import { reply } from "./check-guides/model.mjs";
import { Reader } from "./check-guides/reader.mjs";
import { stepsOf } from "./check-guides/steps.mjs";
import { Transcript } from "./check-guides/transcript.mjs";
import { Outsider } from "./check-packages/outsider.mjs";
import { ROOT, withScratch, workspacePackage } from "./pack/workspace.mjs";

const GUIDES = readdirSync(join(ROOT, "docs/guides")).filter((name) => name.endsWith(".md"));
const { values, positionals } = parseArgs({ options: { print: { type: "boolean" } }, allowPositionals: true });
const pages = positionals.length > 0 ? positionals : ["README.md", ...GUIDES.map((name) => `docs/guides/${name}`)];

/** The README's commands are for any project, so they get the guides' one. */
const IN_THE_SHOP = "cp -R ~/covey/docs/guides/shop . && cd shop && git init -q && git add . && git commit -qm Start";

async function follow(page, reader) {
  const steps = stepsOf(readFileSync(join(ROOT, page), "utf8"));
  assert.ok(steps.length > 0, "It has no command.");
  if (page === "README.md") await reader.run(IN_THE_SHOP);
  const transcript = new Transcript();
  const faults = [];
  for (const { line, file, text, command, shown, exitCode } of steps) {
    if (file) {
      reader.save(file, text);
      continue;
    }
    const { output, status } = await reader.run(transcript.withRealIds(command));
    if (values.print) console.log(`$ ${command}\n${output}`);
    const fault = (what) => `line ${line}: ${what}\n$ ${command}\n${output}`;
    assert.ok(status === exitCode, fault(`the command exited with ${status}, not ${exitCode}.`));
    if (!transcript.fits(shown, output)) faults.push(fault("the page shows other output than this."));
  }
  assert.ok(faults.length === 0, faults.join("\n"));
}

await withScratch(async (folder) => {
  const tarball = join(ROOT, "dist", `covey-cli-${workspacePackage("cli").manifest.version}.tgz`);
  assert.ok(existsSync(tarball), `There is no ${tarball}. Run: npm run pack`);
  const outsider = await Outsider.in(join(folder, "outside"));
  try {
    await outsider.installGlobally(tarball);
    for (const page of pages) {
      const model = await startProviderServer({ "*": reply });
      const reader = new Reader(outsider, basename(page, ".md"), model.env);
      try {
        await follow(page, reader);
        outsider.assertScopeNotFetched();
        assert.ok(model.refused.length === 0, "The model refused a request.");
        console.log(`ok      ${page}`);
      } catch (error) {
        console.error([`FAILED  ${page}, ${error.message}`, ...model.refused].join("\n"));
        process.exitCode = 1;
      } finally {
        await reader.leave();
        await model.close();
      }
    }
  } finally {
    outsider.close();
  }
});
