// What a model may have meant by a path that does not exist.
import { basename, dirname, join, parse } from "node:path";
import type { ToolContext } from "@covey/contracts";
import { isWithin, looseName, withinTypos } from "@covey/internal";
import { shownPath } from "../paths.js";
import type { SearcherFor } from "../search/searchers.js";

const MAX_SUGGESTIONS = 5;
const SEARCH_MS = 2000;

/** A sentence that names them, with a space in front, or nothing. No path that a rule hides is named. */
export async function didYouMean(path: string, context: ToolContext, searcherFor?: SearcherFor): Promise<string> {
  const { cwd, ceiling } = context.agent.state.spec;
  // An agent that is limited to certain files learns of no others.
  if (ceiling.allow.flat().some((rule) => /^(Read|Glob|Grep)\(/.test(rule))) return "";
  const isShown = (found: string): boolean => context.confinement.canRead?.(found) !== false;
  // Outside the workspace, the gate has approved no look at the folders above.
  const beside = await respelled(path, isWithin(path, cwd) ? cwd : dirname(path), context, isShown);
  const elsewhere =
    beside.length === 0 && searcherFor ? await namesakes(path, context, searcherFor).catch(() => []) : [];
  const names = [...beside, ...elsewhere.filter(isShown)]
    .slice(0, MAX_SUGGESTIONS)
    .map((each) => shownPath(each, context));
  return names.length > 0 ? ` Did you mean ${names.join(" or ")}?` : "";
}

/** The paths that exist once the names below `top` are corrected. */
async function respelled(
  path: string,
  top: string,
  context: ToolContext,
  isShown: (path: string) => boolean,
): Promise<string[]> {
  const { files } = context.host.ports;
  if (path === top || (await files.stat(path).catch(() => undefined))) return isShown(path) ? [path] : [];
  const wanted = basename(path);
  const found: { path: string; distance: number }[] = [];
  for (const folder of (await respelled(dirname(path), top, context, isShown)).slice(0, MAX_SUGGESTIONS)) {
    // A link may lead out of the workspace.
    if ((await files.realPath(folder).catch(() => "")) !== folder) continue;
    for (const name of await files.list(folder).catch(() => [])) {
      const distance = distanceBetween(wanted, name);
      if (distance !== undefined && isShown(join(folder, name))) found.push({ path: join(folder, name), distance });
    }
  }
  found.sort((a, b) => a.distance - b.distance);
  return found.filter(({ distance }) => distance <= (found[0]?.distance ?? 0) + 1).map((each) => each.path);
}

function distanceBetween(wanted: string, name: string): number | undefined {
  const [a = "", b = ""] = [wanted, name].map((each) => looseName(each).replace(/[‘’]/g, "'"));
  if (a === b) return 0;
  const stem = parse(a).name;
  if (stem === parse(b).name) return 2;
  if (stem.length >= 3 && withinTypos(a, b, 1)) return 2;
  return stem.length >= 6 && withinTypos(a, b, 2) ? 3 : undefined;
}

/** Files of the same name in other folders, those with more of the path in common first. */
async function namesakes(path: string, context: ToolContext, searcherFor: SearcherFor): Promise<string[]> {
  const folder = context.agent.state.spec.cwd;
  const name = looseName(basename(path));
  const found: string[] = [];
  const searcher = await searcherFor({
    ...context,
    signal: AbortSignal.any([context.signal, AbortSignal.timeout(SEARCH_MS)]),
  });
  const onFile = (file: string): boolean => looseName(basename(file)) !== name || found.push(join(folder, file)) < 200;
  await searcher.list({ folder, includeIgnored: false, onFile });
  const parts = new Set(path.split("/"));
  const common = (other: string): number => other.split("/").filter((part) => parts.has(part)).length;
  return found.sort((a, b) => common(b) - common(a) || a.length - b.length);
}
