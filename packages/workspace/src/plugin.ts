import { definePlugin, type Middleware, PERSON_SHELL, type Plugin } from "@covey/contracts";
import { bashTool } from "./bash/bash.js";
import { personShell } from "./bash/person-shell.js";
import type { Environment } from "./environment.js";
import { FileChanger } from "./files/change-file.js";
import { editTool } from "./files/edit.js";
import { readTool } from "./files/read.js";
import { writeTool } from "./files/write.js";
import { FILES_SEEN, SHELL, TODOS } from "./notes.js";
import { WORKSPACE_SECTIONS } from "./restate.js";
import { globTool } from "./search/glob.js";
import { grepTool } from "./search/grep.js";
import { searchers } from "./search/searchers.js";
import { todoWriteTool } from "./todo-write.js";
import { webFetchTool } from "./web/fetch.js";
import { webSearchTool } from "./web/search.js";

/** A child's processes end with its run. The root's processes survive between turns, until the session closes. */
const releaseProcesses: Middleware = {
  name: "release-processes",
  phase: "result",
  async run(run, next) {
    try {
      return await next(run);
    } finally {
      if (run.agent.parent) await run.host.ports.shell.release(run.agent.id);
    }
  },
};

/** The tools for files, search, the shell, the web and to-do lists. `env` holds the web search key, if there is one. */
export function workspacePlugin({ env }: { env: Environment }): Plugin {
  const changer = new FileChanger();
  const searcherFor = searchers(env);
  return definePlugin({
    name: "covey:workspace",
    required: true,
    notes: [FILES_SEEN, SHELL, TODOS],
    tools: [
      readTool(searcherFor),
      writeTool(changer),
      editTool(changer, searcherFor),
      globTool(searcherFor),
      grepTool(searcherFor),
      bashTool(env),
      webFetchTool(),
      webSearchTool(env),
      todoWriteTool(),
    ],
    setup(host) {
      host.provide(PERSON_SHELL, personShell(host, env));
      return {};
    },
    sections: WORKSPACE_SECTIONS,
    middleware: [releaseProcesses],
  });
}
