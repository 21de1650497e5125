import { existsSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { LOCATION_VARIABLES } from "@covey/internal/git";
import type { Demo } from "../demo.js";
import { ALL_GREEN, leadEdits } from "./lead.js";
import { makeProject, TEST_COMMAND } from "./project.js";
import { rename } from "./renamer.js";

/** The round trip of parallel edits, on a project that it makes in `folder`. */
export async function editDemo(folder: string, given: Demo["env"]): Promise<Demo> {
  const cwd = join(folder, "till");
  const folders = given.PATH?.split(delimiter) ?? [];
  if (!folders.some((each) => existsSync(join(each, "node")))) folders.push(dirname(process.execPath));
  const env = {
    // Neither the person's git settings nor a repository that Covey was started from may reach the project.
    ...Object.fromEntries(Object.entries(given).filter(([name]) => !LOCATION_VARIABLES.includes(name))),
    GIT_CONFIG_GLOBAL: "/dev/null",
    GIT_CONFIG_NOSYSTEM: "1",
    PATH: folders.join(delimiter),
  };
  await makeProject(cwd, env);
  let isGreen = false;
  return {
    cwd,
    env,
    task: "Do each item of TODO.md in a child of its own, and land the changes if the tests pass.",
    // With no sandbox the tests would ask, and there may be nobody to answer.
    allow: [`Bash(${TEST_COMMAND})`],
    permissionMode: "acceptEdits",
    tour: "Press tab to choose a child: enter shows its transcript, and d its diff. Press ctrl+d to leave.",
    rules: {
      root(...seen) {
        const step = leadEdits(...seen);
        isGreen = typeof step === "string" && step.endsWith(ALL_GREEN);
        return step;
      },
      child: rename,
      limit: "working through TODO.md",
    },
    hasFailed: () => !isGreen,
    async introduce({ ports }) {
      const { kind, reason } = await ports.shell.sandboxStatus();
      const sandbox =
        kind === "none"
          ? `There is no sandbox${reason ? ` (${reason.replace(/\.$/, "")})` : ""}, so the demo allows the project's test command to run without one.`
          : `Children's commands and the checks run in a sandbox (${kind}).`;
      return `Editing a scratch project, ${cwd}, which is removed at the end.\n${sandbox}`;
    },
  };
}
