import { join } from "node:path";
import { type JsonObject, textIn } from "../files/json-file.js";
import { expandPath } from "../plugins/parse-source.js";
import { memorySteps } from "./memory.js";
import { pluginSteps } from "./plugins.js";
import { hasProject } from "./project-files.js";
import { ruleSteps, serverSteps } from "./settings.js";
import { foreignJson, objectAt, type Planning, type Step, skipped, stringsIn } from "./step.js";

export async function claudeCodeSteps(planning: Planning): Promise<Step[]> {
  const { paths, env } = planning;
  const moved = textIn(env.CLAUDE_CONFIG_DIR) && expandPath(String(env.CLAUDE_CONFIG_DIR), paths);
  const home = moved || join(paths.userHome, ".claude");
  const settings = await foreignJson(planning, join(home, "settings.json"));
  const state = await foreignJson(planning, join(moved || paths.userHome, ".claude.json"));
  // Covey obeys the deny and ask lists of ~/.claude where they are. From any other place they must come along.
  const lists = home === join(paths.userHome, ".claude") ? ["allow"] : ["deny", "ask", "allow"];
  const steps = [
    ...(await pluginSteps(planning, join(home, "plugins"), objectAt(settings, "enabledPlugins"))),
    ...(await serverSteps(planning, "user", objectAt(state, "mcpServers"))),
  ];
  for (const list of lists) {
    const rules = stringsIn(objectAt(settings, "permissions")[list]).map((rule) => anchored(rule, home));
    steps.push(...(await ruleSteps(planning, "user", list, rules)));
  }
  if (hasProject(paths)) steps.push(...(await projectSteps(planning, objectAt(state, "projects"))));
  return [
    ...steps,
    ...otherProjects(planning, objectAt(state, "projects")),
    ...memorySteps(planning, home, ".claude", steps),
  ];
}

/** A path rule `/x` is relative to its settings file. The rule is moving to another file, so it is made absolute. */
function anchored(rule: string, home: string): string {
  return rule.replace(
    /^((?:Read|Edit|Write|MultiEdit|NotebookEdit|Glob|Grep)\()\/(?!\/)/,
    (_, tool) => `${tool}/${home}/`,
  );
}

async function projectSteps(planning: Planning, projects: JsonObject): Promise<Step[]> {
  const { projectRoot, cwd } = planning.paths;
  const allowedIn = async (file: string): Promise<string[]> =>
    stringsIn(objectAt(await foreignJson(planning, join(projectRoot, ".claude", file)), "permissions").allow);
  const steps = [
    ...(await ruleSteps(planning, "project", "allow", await allowedIn("settings.json"))),
    ...(await ruleSteps(planning, "local", "allow", await allowedIn("settings.local.json"))),
  ];
  for (const project of [...new Set([projectRoot, cwd])].map((path) => objectAt(projects, path))) {
    const off = stringsIn(project.disabledMcpServers);
    steps.push(...(await ruleSteps(planning, "local", "allow", stringsIn(project.allowedTools))));
    steps.push(...(await serverSteps(planning, "local", objectAt(project, "mcpServers"), off)));
  }
  return steps;
}

function otherProjects(planning: Planning, projects: JsonObject): Step[] {
  const { paths } = planning;
  return Object.keys(projects)
    .filter((path) => !hasProject(paths) || (path !== paths.projectRoot && path !== paths.cwd))
    .flatMap((path) => {
      const why = `it belongs to ${path} alone${path === paths.userHome ? "" : "; run covey import there"}`;
      const names = Object.keys(objectAt(projects, path, "mcpServers"));
      return names.map((name) => skipped(planning, { kind: "mcp-server", name, scope: "project" }, why));
    });
}
